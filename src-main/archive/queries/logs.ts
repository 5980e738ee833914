export const logQueries = {};
