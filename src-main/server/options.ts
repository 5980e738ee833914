import { join } from 'node:path';
import { Failure } from '@contract/failure';
import type { Clock } from '@contract/time';
import type { TargetFile, TargetOptions } from '../backends/target';
import type { RunnerOptions } from '../evaluation/runner/runner';
import type { Home } from '../storage/home';
import type { SmtpOptions } from './accounts/mail';

export interface LabTarget extends Omit<TargetOptions, 'now'> {
  /** As it was read and agreed to. The lab never reads the path again. */
  file: TargetFile;
  /** Where the undo steps are kept, which the command line shares. */
  home: Pick<Home, 'data'>;
  /** How long a campaign waits for the probes between faults, in milliseconds. */
  maxCampaignWait?: number;
}

export interface LabOptions extends RunnerOptions {
  /** A real system, in place of the simulated shop. */
  target?: LabTarget;
  /** Any free port when 0 or left out. */
  port?: number;
  /** Loopback when left out. */
  host?: string;
  /** Further names to accept in the Host header. */
  allowHosts?: string[];
  /** Used at the first start. Later it must match. */
  seed?: number;
  clock?: Clock;
  /** Serves `POST /lab/clock`, for tests. A lab with a target never does. */
  clockControl?: boolean;
  /** The script of the process that answers heavy reads. Without it, the lab's own thread does. */
  readerScript?: string;
  /** Without it, mail goes to the owner's outbox. */
  smtp?: SmtpOptions;
}

/** In the build, where every module lies beside it. */
export const READER_SCRIPT = join(import.meta.dirname, 'labReader.js');

export function labOptionsFromEnv(
  env: NodeJS.ProcessEnv,
): Pick<LabOptions, 'clockControl' | 'smtp'> {
  const { ARENA_SMTP_URL: url = '', ARENA_SMTP_FROM: from = '' } = env;
  const clockControl = env.ARENA_LAB_CLOCK_CONTROL === '1';
  if (!url && !from) return { clockControl };
  // The failure does not quote the address, which may hold a password.
  if (!/^smtps?:\/\/[^/]/i.test(url) || !URL.canParse(url) || !from.includes('@')) {
    throw new Failure('lab-bad-smtp');
  }
  return { clockControl, smtp: { url, from } };
}
