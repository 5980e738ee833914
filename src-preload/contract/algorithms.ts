/** Enough of an algorithm, a type or an indicator to choose it from a list. */
export interface Choice {
  id: number;
  name: string;
}

export interface Indicator extends Choice {
  typeName: string;
  /** The names of its sub-values, such as `precision`. */
  fields: string[];
}

/** An indicator's sub-values. Null where the server has no finite number. */
export type Scores = Record<string, number | null>;

export interface ContainerLimits {
  cpus: number;
  memoryGigabytes: number;
}

export interface Algorithm extends Choice {
  typeId: number;
  /** Trains and tests in separate steps. */
  isSplit: boolean;
  /** Null while undeployed. */
  container: {
    id: string | null;
    running: boolean;
    cpus: number | null;
    memoryGigabytes: number | null;
  } | null;
  /** A deleted algorithm of the same name left its container behind, which blocks deploying. */
  hasLeftoverContainer: boolean;
}

export const DATASET_TYPES = ['metric', 'log', 'trace'] as const;
export type DatasetType = (typeof DATASET_TYPES)[number];
