import type { AuditRow, LabelCheck } from '@contract/faults/labelAudit';
import { TELEMETRY_SIGNALS } from '@contract/telemetry/gaps';

export const CONCERNS = [
  'missing',
  'unplanned',
  'unconfirmed',
  'differs',
  'overlap',
  'gap',
  'invisible',
  'disturbed',
] as const;
export type Concern = (typeof CONCERNS)[number];

/** Why a row may mislead whoever trains or scores on it. */
export function concernsOf(row: AuditRow, check: LabelCheck | undefined): Concern[] {
  const { status } = row;
  const applies: Record<Concern, boolean> = {
    missing: status === 'missing',
    unplanned: status === 'unplanned',
    unconfirmed: status === 'unconfirmed',
    differs: row.differences.length > 0,
    overlap: row.overlaps.length > 0,
    gap:
      check !== undefined &&
      (check.verdict === 'no-data' ||
        TELEMETRY_SIGNALS.some((signal) => check.coverage[signal] < 1)),
    invisible: status !== 'control' && check?.verdict === 'no-effect',
    disturbed: status === 'control' && check?.verdict === 'effect',
  };
  return CONCERNS.filter((concern) => applies[concern]);
}
