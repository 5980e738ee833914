import type { Confidence, Diagnosis, LikelyFault, Verdict } from '@contract/evidence/evidence';

/** One diagnosis beside the truth. */
export interface Outcome {
  /** Null for a window without a fault. */
  service: string | null;
  type: string;
  verdict: Verdict;
  confidence: Confidence | null;
  first: string | null;
  /** What the first suspect's trouble looks like. */
  faultKind: LikelyFault | null;
  /** The true service's place, from 1. Null when it is not among the suspects. */
  rank: number | null;
}

export interface Accuracy {
  faults: number;
  top1: number;
  top3: number;
}

/** A tie counts against the true service, and a score of 0 is no place at all. */
export function placeOf(
  service: string | null,
  ranking: { service: string; score: number }[],
): number | null {
  const own = ranking.find((one) => one.service === service)?.score ?? 0;
  return own > 0 ? ranking.filter(({ score }) => score >= own).length : null;
}

export function judge(diagnosis: Diagnosis, service: string | null, type: string): Outcome {
  const { verdict, confidence, suspects } = diagnosis;
  const first = suspects.find(({ score }) => score > 0);
  return {
    service,
    type,
    verdict,
    confidence,
    first: first?.service ?? null,
    faultKind: first?.faultKind ?? null,
    rank: placeOf(service, suspects),
  };
}

export function accuracyOf(outcomes: Pick<Outcome, 'rank'>[]): Accuracy {
  const within = (places: number): number =>
    outcomes.filter(({ rank }) => rank !== null && rank <= places).length;
  return { faults: outcomes.length, top1: within(1), top3: within(3) };
}
