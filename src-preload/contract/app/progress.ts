import type { FailureData } from '../failure';
import type { Archive } from '../telemetry/archive';
import type { LogRow } from '../telemetry/logs';

export type FirstLog = Pick<LogRow, 'time' | 'pod' | 'text'>;

/** How far long work has come, in bytes. */
export interface Progress {
  done: number;
  /** Null while unknown: most exports come without a length. */
  total: number | null;
  /** Of a study, which counts the steps of this stage in place of bytes. */
  stage?: string;
  /** Of a large import: rows from the start of its logs, to read in the meantime. */
  firstLogs?: FirstLog[];
  /** Of a large import: the archive as far as it can be read. */
  archive?: Archive;
}

/** How a download is getting over a bad connection. */
export interface Recovery {
  /** The request that is being sent again, and why. Null once the server answers. */
  retry?: { attempt: number; attempts: number; failure: FailureData } | null;
  /** What an earlier try had downloaded already. */
  resumedBytes?: number;
  /** What a later try would not have to download again. */
  keptBytes?: number;
}
