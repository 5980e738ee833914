export const EvidencePage = (): null => null;
