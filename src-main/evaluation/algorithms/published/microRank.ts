// After MicroRank (Yu et al., WWW 2021): spectrum analysis of slow and normal traces, with each
// operation weighted by its PageRank among them.
import { sum } from '@contract/sum';
import { timeRange } from '@contract/time';
import { z } from 'zod';
import { routesSql } from '../../../store/routes';
import { LINK_ID, PARENT_LINK_ID } from '../../../store/spanLinks';
import { isComparedSql, MIN_LOOK_BACK } from './comparison';
import { bestOfEachService, windowRanker, type RankServices } from './ranker';

// The paper's settings.
const SLOW_FROM_DEVIATIONS = 1.5;
const DAMPING = 0.85;
const CALL_WEIGHT = 0.01;
const SHORT_TRACE_PREFERENCE = 0.5;

const ITERATIONS = 50;

/** The traces of the window that have the same operations and calls. */
const kindSchema = z.object({
  isSlow: z.boolean(),
  traces: z.number(),
  /** Each is JSON for `[service, route]`. */
  operations: z.array(z.string()),
  calls: z.array(z.tuple([z.string(), z.string()])),
});
type Kind = z.infer<typeof kindSchema>;

// A trace is slow if it took longer than its operations' own times allow.
const kindsSql = (isCompared: string): string => `
  WITH compared AS MATERIALIZED (
    SELECT trace_id, start_us >= $start * 1000 AS is_during, duration_us AS trace_us
    FROM traces WHERE ${isCompared}
  ),
  named AS MATERIALIZED (
    SELECT trace_id, is_during, trace_us, ${LINK_ID} AS id, ${PARENT_LINK_ID} AS parent, duration_us,
      to_json([service, route])::VARCHAR AS operation
    FROM spans JOIN compared USING (trace_id)
    JOIN (${routesSql('start_us BETWEEN $from * 1000 AND $to * 1000')}) USING (service, operation)
    WHERE start_us BETWEEN $from * 1000 AND $to * 1000
  ),
  normal AS (
    SELECT operation, avg(own_us) + ${SLOW_FROM_DEVIATIONS} * stddev_pop(own_us) AS allowed_us FROM (
      SELECT operation, greatest(0, duration_us - coalesce(child_us, 0)) AS own_us
      FROM named LEFT JOIN (
        SELECT trace_id, parent AS id, sum(duration_us) AS child_us FROM named GROUP BY ALL
      ) USING (trace_id, id) WHERE NOT is_during
    ) GROUP BY operation
  ),
  judged AS (
    SELECT any_value(span.trace_us) > sum(allowed_us) AS isSlow,
      list_sort(list(DISTINCT span.operation)) AS operations,
      coalesce(list_sort(list(DISTINCT [above.operation, span.operation]) FILTER (above.operation <> span.operation)), []) AS calls
    FROM named span LEFT JOIN normal USING (operation)
    LEFT JOIN named above ON above.trace_id = span.trace_id AND above.id = span.parent
    WHERE span.is_during GROUP BY span.trace_id
  )
  SELECT *, count(*) AS traces FROM judged WHERE isSlow IS NOT NULL GROUP BY ALL ORDER BY ALL`;

/** Where a walk restarts: rare kinds count as much as common ones, and short slow traces more. */
function preferencesOf(kinds: Kind[]): number[] {
  const shortness = kinds.map(({ traces, operations }) => traces / operations.length);
  const total = sum(shortness);
  return kinds.map(({ isSlow }, index) => {
    const share = isSlow ? SHORT_TRACE_PREFERENCE : 0;
    return (share * (shortness[index] ?? 0)) / total + (1 - share) / kinds.length;
  });
}

const addTo = (totals: Map<string, number>, key: string, amount: number): unknown =>
  totals.set(key, (totals.get(key) ?? 0) + amount);

/** For each operation, the traces that hold it and its PageRank among operations and traces. */
function spectrumOf(kinds: Kind[]): { covering: Map<string, number>; ranks: Map<string, number> } {
  const covering = new Map<string, number>();
  const callees = new Map<string, Set<string>>();
  for (const { operations, calls, traces } of kinds) {
    for (const operation of operations) addTo(covering, operation, traces);
    for (const [caller, callee] of calls)
      callees.set(caller, (callees.get(caller) ?? new Set<string>()).add(callee));
  }
  const preferences = preferencesOf(kinds);
  let kindRanks = preferences;
  let ranks = new Map<string, number>();
  for (let round = 0; round < ITERATIONS; round++) {
    const [last, next] = [ranks, new Map<string, number>()];
    for (const [caller, called] of callees) {
      const passed = (DAMPING * CALL_WEIGHT * (last.get(caller) ?? 0)) / called.size;
      for (const callee of called) addTo(next, callee, passed);
    }
    kindRanks = kinds.map(({ operations, traces }, index) => {
      const passed = (DAMPING * (kindRanks[index] ?? 0)) / operations.length;
      for (const operation of operations) addTo(next, operation, passed);
      const received = operations.map((one) => (last.get(one) ?? 0) / (covering.get(one) ?? 1));
      return DAMPING * traces * sum(received) + (1 - DAMPING) * (preferences[index] ?? 0);
    });
    ranks = next;
  }
  return { covering, ranks };
}

export const rankLikeMicroRank: RankServices = async (store, window, otherWindows, options) => {
  const range = timeRange(Math.max(0, window.start - MIN_LOOK_BACK), window.end);
  const kinds = await store.all(
    kindsSql(isComparedSql('start_us // 1000', { window, otherWindows }, range)),
    { start: window.start, from: range.start, to: range.end + MIN_LOOK_BACK },
    kindSchema,
    options,
  );
  const slowKinds = kinds.filter(({ isSlow }) => isSlow);
  const slow = spectrumOf(slowKinds);
  const normal = spectrumOf(kinds.filter(({ isSlow }) => !isSlow));
  const slowTraces = sum(slowKinds.map(({ traces }) => traces));
  return bestOfEachService(
    Array.from(slow.ranks, ([operation, rank]) => {
      const inSlow = rank * (slow.covering.get(operation) ?? 0);
      const inNormal = (normal.ranks.get(operation) ?? 0) * (normal.covering.get(operation) ?? 0);
      const [service = ''] = JSON.parse(operation) as string[];
      // Ochiai's formula.
      return { service, score: inSlow / Math.sqrt((inSlow + inNormal) * rank * slowTraces) };
    }),
  );
};

export const microRankStyle = windowRanker(
  {
    name: 'microrank-style',
    reads: 'trace',
    description: {
      en: 'Our version of MicroRank: operations that slow traces hold and normal ones do not.',
      zh: '参照 MicroRank 的自行实现：找出多见于慢调用链、少见于正常调用链的操作。',
    },
  },
  () => rankLikeMicroRank,
);
