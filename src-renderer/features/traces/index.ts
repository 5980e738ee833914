export const TracesPage = (): null => null;
