export const MetricsPage = (): null => null;
