export const evidenceCalls = {};
