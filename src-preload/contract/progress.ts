/** How far long work has come, in bytes. */
export interface Progress {
  done: number;
  /** Null while unknown: most exports come without a length. */
  total: number | null;
}
