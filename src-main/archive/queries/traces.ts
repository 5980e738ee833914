export const traceQueries = {};
