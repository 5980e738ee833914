export const AlgorithmsPage = (): null => null;
