export const campaignCalls = {};
