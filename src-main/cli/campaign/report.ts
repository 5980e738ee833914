import { describeFailure, type Result } from '@contract/failure';
import { labelOf, type Plan, type Slot } from '@contract/faults/campaigns';
import type { Fault } from '@contract/faults/faults';
import { strengthText } from '@contract/faults/strengths';
import { describeGap, withGaps } from '@contract/telemetry/gaps';
import { gapsOf, type Manifest } from '@contract/telemetry/manifest';
import { toIso } from '@contract/time';
import { EXIT } from '../exitCodes';
import { print, printJson, printTable, warn } from '../output';
import type { CampaignFlags } from './plan';
import type { Run } from './venue';

/** AIOpsArena records no HTTP fault, so there `unconfirmed` is the best that can be. */
const GOOD_RESULTS = ['completed', 'unconfirmed'];

interface Row {
  slot: Slot;
  /** As it was observed, or else as planned. Null for a control. */
  label: Fault | null;
  result?: string;
}

function resultOf({ state, ending, fault }: Slot, label: Fault | undefined): string {
  if (ending) return ending.result;
  if (label) return label.unconfirmed ? 'unconfirmed' : 'completed';
  if (state === 'missed') return state;
  if (state === 'cancelled' || state === 'waiting') return 'skipped';
  return fault ? 'not-recorded' : 'completed';
}

function toJson({ name, seed, range }: Plan, rows: Row[]): object {
  const timesOf = ({ slot, label }: Row): object => ({
    start: toIso((label ?? slot).start),
    seconds: (label ?? slot).duration,
  });
  return {
    name,
    seed,
    range: { start: toIso(range.start), end: toIso(range.end) },
    faults: rows.flatMap((row) => {
      if (!row.label) return [];
      const { id, service, type, pods, strength } = row.label;
      const { effect } = row.slot.fault ?? {};
      const towards = effect && 'targetapp' in effect ? effect.targetpods : undefined;
      return { id, ...timesOf(row), service, type, pods, towards, strength, result: row.result };
    }),
    controls: rows.flatMap((row) => (row.label ? [] : { ...timesOf(row), result: row.result })),
  };
}

function printRows(rows: Row[]): Promise<void> {
  const hasResults = rows.some(({ result }) => result !== undefined);
  return printTable(
    ['Start', 'Seconds', 'Id', 'Type', 'Pods', 'Strength', ...(hasResults ? ['Result'] : [])],
    rows.map(({ slot, label, result }) => [
      toIso((label ?? slot).start),
      (label ?? slot).duration,
      label?.id ?? '',
      label?.type ?? '(control)',
      label?.pods.join(', ') ?? '',
      strengthText(label?.strength),
      ...(result === undefined ? [] : [result]),
    ]),
  );
}

export async function printPlan(plan: Plan, { json }: CampaignFlags): Promise<void> {
  const rows = plan.slots.map((slot) => ({ slot, label: labelOf(slot) }));
  if (json) return printJson(toJson(plan, rows));
  await printRows(rows);
  const faults = rows.filter(({ label }) => label).length;
  const { start, end } = plan.range;
  await print(
    `\nFaults: ${faults}. Controls: ${rows.length - faults}. Data from ${toIso(start)} to ${toIso(end)}.`,
  );
}

/** Gives the exit code. */
export async function printOutcome(
  { plan, labels, stop }: Run,
  { path, saved }: { path: string; saved?: Result<Manifest> },
  { json }: CampaignFlags,
): Promise<number> {
  const rows = plan.slots.map((slot) => {
    const label = labels.find(({ id }) => slot.fault && id === slot.fault.name);
    return { slot, label: label ?? labelOf(slot), result: resultOf(slot, label) };
  });
  const error = saved?.ok === false ? describeFailure(saved.failure, 'en') : undefined;
  const gaps = gapsOf(saved?.ok ? saved.value : null);
  for (const gap of gaps) warn(`Incomplete. ${describeGap(gap, 'en')}`);
  warn(saved?.ok ? `Saved ${path}` : `arena: Nothing was saved. ${error ?? 'No fault ran.'}`);

  const isWhole = rows.every(({ result }) => GOOD_RESULTS.includes(result));
  const outcome = stop ? 'stopped' : isWhole ? 'completed' : 'partial';
  if (json) {
    const reason = stop && describeFailure(stop, 'en');
    const file = saved?.ok ? path : undefined;
    await printJson(withGaps({ outcome, reason, ...toJson(plan, rows), path: file, error }, gaps));
  } else {
    await printRows(rows);
    await print(`\nOutcome: ${outcome}`);
  }
  if (error || (stop && stop.code !== 'campaign-unhealthy')) return EXIT.failed;
  if (stop || plan.slots.some(({ ending }) => ending?.probe)) return EXIT.stoppedByProbe;
  return isWhole && gaps.length === 0 ? EXIT.completed : EXIT.failed;
}
