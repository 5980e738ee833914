import type { DatasetType } from '@contract/evaluation/algorithms';
import type { Fault } from '@contract/faults/faults';
import type { BlindCase, Judgement } from '@contract/evaluation/scores';
import type { Language } from '@contract/language';
import type { ImportOptions } from '@contract/telemetry/archive';
import type { Millis, TimeRange } from '@contract/time';
import type { RunToJudge } from '../scoring';
import type { ListedFault } from '../scoring/run';
import type { Presence } from '../scoring/timeline';
import type { Firing } from '../../backends/backend';

/** All that it takes to compute a window of a shop's telemetry. */
export interface ShopWindow {
  seed: number;
  origin: Millis;
  firings: Firing[];
  range: TimeRange;
}

/** An archive's files, and what its owner said of how to read them. */
export interface UploadedArchive {
  archive: string[];
  options?: ImportOptions;
  /** Gives even a data set of the first release today's checks, and so other scores. */
  isCheckedAnew?: boolean;
  /** Asks for `warnings` among the facts. */
  withWarnings?: boolean;
}

/** What is known of data once it is collected. */
export interface DataFacts {
  range: TimeRange;
  faults: ListedFault[];
  hash: string;
  simulated: boolean;
  /** Those that have rows. */
  signals: DatasetType[];
  /** The id that the uploaded archive has in any library. */
  archiveId?: string;
  /** Where each signal has rows. Data that the first release stored has none. */
  presence?: Presence;
  /** The attributes of its full rows that look like labels. */
  labelAttributes?: string[];
  /** What was lost or assumed in reading the archive. */
  warnings?: Record<Language, string[]>;
}

/** The work that the lab does in a child process. `data` is a folder that holds `origin_data`. */
export interface Jobs {
  collect: {
    input: {
      source: { window: ShopWindow } | UploadedArchive;
      signals: readonly DatasetType[];
      data: string;
    };
    output: DataFacts;
  };
  /** Writes the result, or the model, to `outputPath`. */
  builtIn: {
    input: {
      name: string;
      data: string;
      range: TimeRange;
      seed: number;
      step: { faults: Fault[] } | { cases: BlindCase[]; modelPath: string | null };
      outputPath: string;
    };
    output: null;
  };
  judge: { input: Omit<RunToJudge, 'result'> & { resultPath: string }; output: Judgement };
}
export type JobName = keyof Jobs;

export interface JobRequest<Name extends JobName> {
  name: Name;
  input: Jobs[Name]['input'];
  folder: string;
  answerPath: string;
}
