import type { TelemetrySignal } from '../telemetry/gaps';
import { labelOf, slotWindow, wasSent, type Slot } from './campaigns';
import { confirms, LATEST_START } from './confirmation';
import type { Verdict } from '../evidence/evidence';
import { identityOf } from './faultIds';
import { faultEnd, faultWindow, TEMPLATES, type Fault } from './faults';
import { MISAIMED_PORTS } from '../serverQuirks';
import type { Millis, TimeRange } from '../time';

/** An observed label is widened to whole seconds, and includes the time that undoing took. */
const OBSERVED_SLACK_SECONDS = 3;

export type LabelStatus =
  /** In the ground truth, and in the plan if there is one. */
  | 'recorded'
  /** Known only from the plan: AIOpsArena leaves HTTP faults out of its ground truth. */
  | 'unconfirmed'
  | 'missing'
  | 'unplanned'
  | 'control'
  | 'upcoming'
  | 'not-run';

export interface AuditRow {
  status: LabelStatus;
  window: TimeRange;
  planned: Fault | null;
  recorded: Fault | null;
  /** Where the record departs from the plan. */
  differences: ('pods' | 'duration')[];
  ending?: Slot['ending'];
  /** The other faults that ran, or will, during the window. */
  overlaps: Fault[];
}

/** What the telemetry shows in the window of a label. */
export interface LabelCheck {
  /** The share of the window's minutes that have rows, from 0 to 1. */
  coverage: Record<TelemetrySignal, number>;
  verdict: Verdict;
  topSuspect: string | null;
}

interface Records {
  /** Null without a plan. */
  slots: Slot[] | null;
  recorded: Fault[];
  now: Millis;
  /** Whether the ground truth leaves out HTTP faults. */
  lacksHttp: boolean;
}

type Row = Omit<AuditRow, 'overlaps'>;

function statusWithoutRecord(slot: Slot, { now, lacksHttp }: Records): LabelStatus {
  // A firing that ended on a target and left no label never took hold.
  if (!wasSent(slot) || slot.ending) return 'not-run';
  if (slot.start > now) return 'upcoming';
  if (!slot.fault) return 'control';
  const { app, effect } = slot.fault;
  // A plan of an earlier release may hold HTTP faults that the server aimed at the wrong port.
  if (lacksHttp && TEMPLATES[effect.template].category === 'http' && !MISAIMED_PORTS.has(app)) {
    return 'unconfirmed';
  }
  return now < slot.start + LATEST_START ? 'upcoming' : 'missing';
}

function recordRow(recorded: Fault, slot: Slot | null, status: LabelStatus): Row {
  const planned = slot && labelOf(slot);
  const slack = slot?.ending?.result === 'completed' ? OBSERVED_SLACK_SECONDS : 0;
  const differences: Row['differences'] = [];
  if (planned && planned.pods.toSorted().join() !== recorded.pods.toSorted().join()) {
    differences.push('pods');
  }
  if (planned && Math.abs(planned.duration - recorded.duration) > slack)
    differences.push('duration');
  return {
    status: recorded.unconfirmed ? 'unconfirmed' : status,
    window: faultWindow(recorded),
    planned,
    recorded,
    differences,
    ending: slot?.ending,
  };
}

/** The fault that acts in a row's window, as far as is known. */
export const faultOf = ({ status, recorded, planned }: Row): Fault | null =>
  status === 'not-run' ? null : (recorded ?? planned);

/** A row for each slot and for each record that no slot accounts for, in time order. */
export function auditLabels(records: Records): AuditRow[] {
  const { slots, recorded } = records;
  const unmatched = new Set(recorded);
  const rows = (slots ?? []).map((slot): Row => {
    const planned = labelOf(slot);
    const record = planned && unmatched.values().find((fault) => confirms(fault, planned));
    if (record) {
      unmatched.delete(record);
      return recordRow(record, slot, 'recorded');
    }
    const status = statusWithoutRecord(slot, records);
    return {
      status,
      window: slotWindow(slot),
      planned,
      recorded: null,
      differences: [],
      ending: slot.ending,
    };
  });
  for (const record of unmatched) {
    rows.push(recordRow(record, null, slots ? 'unplanned' : 'recorded'));
  }

  const acting = rows.flatMap((row) => faultOf(row) ?? []);
  return rows
    .map((row) => {
      const own = faultOf(row);
      const { start, end } = row.window;
      const overlaps = acting.filter(
        (other) => other !== own && other.start < end && faultEnd(other) > start,
      );
      return { ...row, overlaps: row.status === 'not-run' ? [] : overlaps };
    })
    .sort((a, b) => a.window.start - b.window.start);
}

/** The records that a slot accounts for, each with that slot's id and strength. */
export const identifiedLabels = (rows: AuditRow[]): Fault[] =>
  rows.flatMap(({ planned, recorded }) =>
    planned && recorded ? { ...recorded, ...identityOf(planned) } : [],
  );

/** The labels to add to AIOpsArena's ground truth. */
export const restoredLabels = (rows: AuditRow[]): Fault[] =>
  rows.flatMap(({ status, planned, recorded }) =>
    status === 'unconfirmed' && planned && !recorded ? [{ ...planned, unconfirmed: true }] : [],
  );
