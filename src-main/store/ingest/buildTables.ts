import { groupFaultRows } from '@contract/faults/faults';
import type { ArchiveSummary } from '@contract/telemetry/archive';
import { ceilSeconds, millis, seconds } from '@contract/time';
import { z } from 'zod';
import { sideBySide } from '../../jobs/sideBySide';
import { LIMITS } from '../limits';
import type { Signal } from '../model';
import { buildLogs } from './buildLogs';
import { buildMetrics } from './buildMetrics';
import { BuildSchedule } from './buildSchedule';
import { buildSpans } from './buildSpans';
import { countDays, findBulkRange, type Day } from './bulkRange';
import { auditRows, closeLedger } from './ledger';
import { Problems } from '../problems';
import { SIGNALS, type Staging } from './staging';

/** For a label without a length and without data after it: a case of RCAEval's goes on so long. */
const USUAL_FAULT_DURATION = seconds(720);

export type Built = Pick<
  ArchiveSummary,
  | 'range'
  | 'logs'
  | 'untimedLogs'
  | 'spans'
  | 'metrics'
  | 'faults'
  | 'assumptions'
  | 'assumptionCount'
>;

/** Told when one more signal can be read, with what is known by then. */
export type OnBuilt = (signals: Signal[], known: Partial<Built>) => void;

interface Watchers {
  /** Settles once the last row of the signal has been staged. */
  whenStaged?: (signal: Signal) => Promise<unknown>;
  /** Told each share of a signal that has gone into the store. */
  onShare?: (signal: Signal, share: number) => void;
  onBuilt?: OnBuilt;
}

/** Turns the staged rows into the store's tables, each signal as soon as it can be. */
export async function buildTables(
  staging: Staging,
  problems: Problems,
  { whenStaged = () => Promise.resolve(), onShare, onBuilt }: Watchers = {},
): Promise<Built> {
  const { counts, database, order } = staging;
  const schedule = new BuildSchedule(staging, whenStaged);
  const hasRows = (signal: Signal): boolean => counts[signal].read > 0;
  const days: Partial<Record<Signal, Day[]>> = {};
  // Apart for each signal, so that which problems are listed does not depend on timing.
  const found = { logs: new Problems(), spans: new Problems(), points: new Problems() };
  const audit = async (own: Staging, signal: Signal): Promise<number> => {
    if (!hasRows(signal)) return 0;
    days[signal] = await countDays(own, signal);
    return auditRows(own, signal, found[signal]);
  };
  const rangeOf = (signals: Signal[], into: Problems): ReturnType<typeof findBulkRange> =>
    findBulkRange(new Map(signals.map((signal) => [signal, days[signal] ?? []])), staging, into);
  const built: Signal[] = [];
  let known: Partial<Built> = {};
  let announcing = Promise.resolve();
  // In turn, so that a later announcement never knows less.
  const announce = (signal: Signal, figures: Partial<Built>): Promise<void> =>
    (announcing = announcing.then(async () => {
      built.push(signal);
      if (onBuilt) {
        known = { ...known, ...figures, range: (await rangeOf(built, new Problems())).range };
        onBuilt([...built], known);
      }
      order?.release(signal);
    }));

  const [assumptions, logs, spans, metrics] = await sideBySide(staging, [
    ({ signal }) => schedule.whenSettled(signal),
    async (own) => {
      await schedule.whenReady(own, 'logs');
      const slicing = {
        onSlice: (share: number) => onShare?.('logs', share),
        connections: schedule.connectionsForLogs(),
      };
      const [rejected, duplicates] = await sideBySide(own, [
        (part) => audit(part, 'logs'),
        async (part) => (hasRows('logs') ? buildLogs(part, slicing) : 0),
      ]);
      const figures = {
        logs: await closeLedger(own, 'logs', { rejected, duplicates }),
        untimedLogs: await countUntimedLogs(own),
      };
      await announce('logs', figures);
      await schedule.afterLogs();
      return figures;
    },
    async (own) => {
      await schedule.whenReady(own, 'spans');
      const rejected = await audit(own, 'spans');
      const { duplicates, ...trees } = await buildSpans(own);
      onShare?.('spans', 1);
      const spans = { ...(await closeLedger(own, 'spans', { rejected, duplicates })), ...trees };
      await announce('spans', { spans });
      return spans;
    },
    async (own) => {
      await schedule.whenReady(own, 'points');
      const points = hasRows('points') ? await buildMetrics(own) : { duplicates: 0 };
      onShare?.('points', 1);
      // Last, since building the points finds those that conflict.
      const rejected = await audit(own, 'points');
      const metrics = await closeLedger(own, 'points', { ...points, rejected });
      await announce('points', { metrics });
      return metrics;
    },
  ]);
  const calls = new Map(staging.calls.map((call) => [`${call.caller}\0${call.callee}`, call]));
  await database.insert('store.calls', [...calls.values()], staging);

  const { range, endBeside } = await rangeOf(SIGNALS, problems);
  for (const some of Object.values(found)) problems.addAll(some);
  const labels = staging.labels.map(({ file, duration, ...label }) => {
    const left = millis((endBeside(staging.files[file]?.name ?? '') ?? 0) - label.start);
    return {
      ...label,
      duration: duration ?? (left > 0 ? ceilSeconds(left) : USUAL_FAULT_DURATION),
    };
  });
  return {
    range,
    ...logs,
    spans,
    metrics,
    faults: groupFaultRows(labels),
    assumptions: assumptions.slice(0, LIMITS.listedProblems),
    assumptionCount: assumptions.length,
  };
}

async function countUntimedLogs({ database, counts }: Staging): Promise<number> {
  if (counts.logs.read === 0) return 0;
  const sql = 'SELECT count(*) AS untimed FROM store.logs WHERE time_ms IS NULL';
  return (await database.one(sql, [], z.object({ untimed: z.int() }))).untimed;
}
