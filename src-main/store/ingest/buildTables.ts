import { groupFaultRows } from '@contract/faults/faults';
import type { ArchiveSummary } from '@contract/telemetry/archive';
import { ceilSeconds, millis, seconds } from '@contract/time';
import { z } from 'zod';
import { sideBySide } from '../../jobs/sideBySide';
import { LIMITS } from '../limits';
import type { Signal } from '../model';
import { STORE_VERSION } from '../schema';
import { buildLogs } from './buildLogs';
import { buildMetrics } from './buildMetrics';
import { buildSpans } from './buildSpans';
import { countDays, findBulkRange, type Day } from './bulkRange';
import { auditRows, closeLedger } from './ledger';
import { restoreColumnsSql } from './plainTables';
import { Problems } from '../problems';
import { hasUnsettledTimes, settleTimes } from './settleTimes';
import { allCores, coresFor, SIGNALS, STAGING_COLUMNS, type Staging } from './staging';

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
  const coresOf = (signal: Signal): number =>
    coresFor(
      staging,
      counts[signal].read,
      counts.logs.read + counts.spans.read + counts.points.read,
    );
  // The statements that build spans and points can be split among threads. Those of logs cannot.
  const useAllCores = (): Promise<number> => database.run(`SET threads = ${allCores()}`);
  // A signal that fails ends the others' wait for the files.
  const stopped = Promise.withResolvers<never>();
  const staged = (signal: Signal): Promise<unknown> =>
    Promise.race([whenStaged(signal), stopped.promise]);
  let isAllStaged = false;
  const settled = Promise.all(SIGNALS.map(staged)).then(async () => {
    isAllStaged = true;
    const assumptions = await settleTimes(staging);
    if (!order && Math.max(coresOf('spans'), coresOf('points')) > 1) await useAllCores();
    return assumptions;
  });
  const hasRows = (signal: Signal): boolean => counts[signal].read > 0;
  const whenReady = async (own: Staging, signal: Signal): Promise<void> => {
    await staged(signal);
    if (!hasRows(signal)) return;
    if (await hasUnsettledTimes(own, signal)) order?.release(signal);
    else if (!isAllStaged) return order?.waitForTurn([signal], own.signal);
    await settled;
    await order?.waitForTurn([signal], own.signal);
  };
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
    ({ signal }) => {
      signal.addEventListener('abort', stopped.reject);
      return settled;
    },
    async (own) => {
      await whenReady(own, 'logs');
      const slicing = {
        onSlice: (share: number) => onShare?.('logs', share),
        connections: isAllStaged || order ? coresOf('logs') : 1,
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
      await settled.then(useAllCores);
      return figures;
    },
    async (own) => {
      await whenReady(own, 'spans');
      const rejected = await audit(own, 'spans');
      const { duplicates, ...trees } = await buildSpans(own);
      onShare?.('spans', 1);
      const spans = { ...(await closeLedger(own, 'spans', { rejected, duplicates })), ...trees };
      await announce('spans', { spans });
      return spans;
    },
    async (own) => {
      await whenReady(own, 'points');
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

/** Writes the store's own row, and all of it to disk. */
export async function sealStore(
  { database, signal, plainTables }: Staging,
  sourceKey: string,
  summary: ArchiveSummary,
): Promise<void> {
  const meta = [STORE_VERSION, sourceKey, JSON.stringify(summary)];
  await database.all('INSERT INTO store.meta VALUES (?, ?, ?)', meta, z.unknown());
  const drops = Object.keys(STAGING_COLUMNS).map((name) => `ALTER TABLE store.spans DROP ${name};`);
  await database.run(
    `${drops.join(' ')} ${restoreColumnsSql(plainTables)} CHECKPOINT store; DETACH store`,
    { signal },
  );
}
