export const CampaignsPage = (): null => null;
