export const logCalls = {};
