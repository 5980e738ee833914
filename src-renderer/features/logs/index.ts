export const LogsPage = (): null => null;
