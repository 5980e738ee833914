import { Failure, type FailureData } from '@contract/failure';
import type { ReadContext } from './backend';

export type ReportGap = (reason: FailureData) => void;

/** Reports each reason once in a read, or throws it where nobody takes gaps. */
export function gapReporter({ onGap }: ReadContext = {}): ReportGap {
  const reported = new Set<string>();
  return ({ code, params }) => {
    if (!onGap) throw new Failure(code, params);
    const key = JSON.stringify([code, params]);
    if (!reported.has(key)) onGap({ code, params });
    reported.add(key);
  };
}
