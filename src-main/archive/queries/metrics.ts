export const metricQueries = {};
