import type { FailureData } from './failure';
import type { Progress } from './progress';
import type { Millis } from './time';

/** `download` saves telemetry that opens as an archive; `save` writes any other file. */
export type JobKind = 'import' | 'download' | 'save' | 'fetch';

export interface Job {
  id: string;
  kind: JobKind;
  /** The file or signal being worked on. */
  subject: string;
  state: 'running' | 'done' | 'failed' | 'cancelled';
  startedAt: Millis;
  progress: Progress;
  failure?: FailureData;
}
