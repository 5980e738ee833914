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
import { allCores, coresFor, SIGNALS, type Staging } from './staging';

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

/**
 * Turns the staged rows into the store's tables, each signal as soon as it can be.
 * `onBuilt` is told each share of a signal.
 */
export async function buildTables(
  staging: Staging,
  problems: Problems,
  onBuilt: (signal: Signal, share: number) => void = () => undefined,
  whenStaged: (signal: Signal) => Promise<unknown> = () => Promise.resolve(),
): Promise<Built> {
  const { counts, database } = staging;
  const coresOf = (signal: Signal): number =>
    coresFor(counts[signal].read, counts.logs.read + counts.spans.read + counts.points.read);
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
    if (Math.max(coresOf('spans'), coresOf('points')) > 1) await useAllCores();
    return assumptions;
  });
  const whenReady = async (own: Staging, signal: Signal): Promise<void> => {
    await staged(signal);
    // Building spans drops columns that settling reads.
    const mustWait = signal === 'spans' || isAllStaged || (await hasUnsettledTimes(own, signal));
    if (mustWait || isAllStaged) await settled;
  };
  const days: Day[][] = [];
  // Apart for each signal, so that which problems are listed does not depend on timing.
  const found = { logs: new Problems(), spans: new Problems(), points: new Problems() };
  const hasRows = (signal: Signal): boolean => counts[signal].read > 0;
  const audit = async (own: Staging, signal: Signal): Promise<number> => {
    if (!hasRows(signal)) return 0;
    days.push(await countDays(own, signal));
    return auditRows(own, signal, found[signal]);
  };

  const [assumptions, logs, spans, metrics] = await sideBySide(staging, [
    ({ signal }) => {
      signal.addEventListener('abort', stopped.reject);
      return settled;
    },
    async (own) => {
      await whenReady(own, 'logs');
      const rejected = await audit(own, 'logs');
      const onSlice = (share: number): void => onBuilt('logs', share);
      const duplicates = hasRows('logs')
        ? await buildLogs(own, { onSlice, connections: isAllStaged ? coresOf('logs') : 1 })
        : 0;
      await settled.then(useAllCores);
      return closeLedger(own, 'logs', { rejected, duplicates });
    },
    async (own) => {
      await whenReady(own, 'spans');
      const rejected = await audit(own, 'spans');
      const { duplicates, ...trees } = await buildSpans(own);
      onBuilt('spans', 1);
      return { ...(await closeLedger(own, 'spans', { rejected, duplicates })), ...trees };
    },
    async (own) => {
      await whenReady(own, 'points');
      const built = hasRows('points') ? await buildMetrics(own) : { duplicates: 0 };
      onBuilt('points', 1);
      // Last, since building the points finds those that conflict.
      return closeLedger(own, 'points', { ...built, rejected: await audit(own, 'points') });
    },
  ]);
  const calls = new Map(staging.calls.map((call) => [`${call.caller}\0${call.callee}`, call]));
  await database.insert('store.calls', [...calls.values()], staging);

  const { range, endBeside } = await findBulkRange(days.flat(), staging, problems);
  for (const some of Object.values(found)) problems.addAll(some);
  const labels = staging.labels.map(({ file, duration, ...label }) => {
    const left = millis((endBeside(staging.files[file]?.name ?? '') ?? 0) - label.start);
    return {
      ...label,
      duration: duration ?? (left > 0 ? ceilSeconds(left) : USUAL_FAULT_DURATION),
    };
  });
  const { untimed } = await database.one(
    'SELECT count(*) AS untimed FROM store.logs WHERE time_ms IS NULL',
    [],
    z.object({ untimed: z.int() }),
  );
  return {
    range,
    logs,
    untimedLogs: untimed,
    spans,
    metrics,
    faults: groupFaultRows(labels),
    assumptions: assumptions.slice(0, LIMITS.listedProblems),
    assumptionCount: assumptions.length,
  };
}

/** Writes the store's own row, and all of it to disk. */
export async function sealStore(
  { database, signal, plainTables }: Staging,
  sourceKey: string,
  summary: ArchiveSummary,
): Promise<void> {
  const meta = [STORE_VERSION, sourceKey, JSON.stringify(summary)];
  await database.all('INSERT INTO store.meta VALUES (?, ?, ?)', meta, z.unknown());
  await database.run(`${restoreColumnsSql(plainTables)} CHECKPOINT store; DETACH store`, {
    signal,
  });
}
