// Which failures of a read are worth another try, and when.
import { hasCode } from '@contract/failure';
import { SourceFailure } from '@contract/telemetry/gaps';
import { MINUTE, SECOND } from '@contract/time';
import { PASSING_STATUSES, retryAfter } from '../../backends/http/retryAfter';
import type { Incoming } from './exchange';

/** How far one try came. */
export interface Attempt {
  head?: Pick<Incoming, 'status' | 'headers'>;
  /** The body was of the right type, so if it cannot be read, it may have been cut short. */
  mayBeCut?: boolean;
}

/** Someone waits for a screen's read. An export goes on in the background. */
const POLICIES = {
  screen: { unreachable: 3, broken: 5, unreadable: 5, maxWait: 10 * SECOND },
  export: { unreachable: 9, broken: 9, unreadable: 5, maxWait: 5 * MINUTE },
};
export type RetryPolicy = keyof typeof POLICIES;

type Trouble = 'unreachable' | 'broken' | 'unreadable';

function troubleOf(
  error: unknown,
  { head, mayBeCut }: Attempt,
  policy: RetryPolicy,
): Trouble | null {
  // The lab has tried its source again already.
  if (error instanceof SourceFailure || hasCode(error, 'cancelled')) return null;
  if (hasCode(error, 'connection-lost') || (head && PASSING_STATUSES.includes(head.status))) {
    return 'broken';
  }
  if (hasCode(error, 'server-timeout')) return head || policy === 'export' ? 'broken' : null;
  if (hasCode(error, 'bad-answer', 'download-damaged', 'server-crashed')) {
    return mayBeCut ? 'unreadable' : null;
  }
  if (!hasCode(error, 'server-unreachable', 'proxy-failed')) return null;
  // An export has reached its server before, so even a name that is unknown now may come back.
  const passing = policy === 'export' ? /^(E(?!RR_|PROTO)|HTTP 5)/ : /^(ECONN|EAI_AGAIN)/;
  return passing.test(String(error.params.reason)) ? 'unreachable' : null;
}

/** After `tries` tries: how many there will be at most, and the wait. Null to give up. */
export function planRetry(
  error: unknown,
  attempt: Attempt,
  { tries, policy, firstWait }: { tries: number; policy: RetryPolicy; firstWait: number },
): { maxTries: number; wait: number } | null {
  const trouble = troubleOf(error, attempt, policy);
  if (!trouble) return null;
  const { [trouble]: maxTries, maxWait } = POLICIES[policy];
  const wait = Math.max(firstWait * 2 ** (tries - 1), retryAfter(attempt.head?.headers ?? {}));
  return tries < maxTries && wait <= maxWait ? { maxTries, wait } : null;
}
