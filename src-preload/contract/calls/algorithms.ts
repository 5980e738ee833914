export const algorithmCalls = {};
