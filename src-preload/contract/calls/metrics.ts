export const metricCalls = {};
