export const TopologyPage = (): null => null;
