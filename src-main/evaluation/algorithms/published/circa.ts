// After CIRCA (Li et al., KDD 2022): a cause is a metric that its parents no longer explain.
import { Failure } from '@contract/failure';
import { SECOND } from '@contract/time';
import { z } from 'zod';
import { largest } from '../../../analysis/statistics';
import type { Call } from '../../../store/model';
import { topology } from '../../../store/queries/topology';
import { mean } from '../../scoring/arithmetic';
import { MIN_NORMAL_READINGS, MIN_SPREAD, readingsSql } from './comparison';
import { bestOfEachService, windowRanker, type RankServices } from './ranker';
import { residualsOf } from './regression';

/** The paper's bound for an abnormal score: three standard deviations. */
const ABNORMAL = 3;
const MIN_STEP = 15 * SECOND;

type Role = 'traffic' | 'saturation' | 'latency' | 'errors';

/** The paper has people sort metrics into the four golden signals. Here the name decides. */
function roleOf(name: string): Role {
  if (/cpu|mem|disk/i.test(name)) return 'saturation';
  if (/err|fail|success|availab|drop/i.test(name)) return 'errors';
  if (/latenc|duration|response_?time|\blat_/i.test(name)) return 'latency';
  return /request|qps|rps|workload|throughput|calls/i.test(name) ? 'traffic' : 'saturation';
}

/** What drives each role within a service. */
const DRIVERS: Record<Role, Role[]> = {
  traffic: [],
  saturation: ['traffic'],
  latency: ['traffic', 'saturation'],
  errors: ['traffic', 'saturation', 'latency'],
};

interface Metric {
  service: string;
  role: Role;
  /** At the same steps for all metrics, the normal ones first. */
  values: number[];
}

/** Traffic flows down the calls, and latency and errors come back up. */
function parentsOf(metrics: Metric[], calls: Call[]): Map<Metric, Metric[]> {
  const byService = Map.groupBy(metrics, ({ service }) => service);
  const of = (service: string, roles: Role[]): Metric[] =>
    (byService.get(service) ?? []).filter(({ role }) => roles.includes(role));
  const [from, to] = [
    Map.groupBy(calls, ({ caller }) => caller),
    Map.groupBy(calls, ({ callee }) => callee),
  ];
  const acrossCalls = ({ service, role }: Metric): Metric[] => {
    if (role === 'saturation') return [];
    return role === 'traffic'
      ? (to.get(service) ?? []).flatMap(({ caller }) => of(caller, [role]))
      : (from.get(service) ?? []).flatMap(({ callee }) => of(callee, [role]));
  };
  return new Map(
    metrics.map((one) => [one, [...of(one.service, DRIVERS[one.role]), ...acrossCalls(one)]]),
  );
}

/** The furthest residual in the window, in standard deviations of the normal ones. */
function testRegression({ values }: Metric, parents: Metric[], normal: number): number {
  const columns = parents.map((parent) => parent.values);
  const residuals = residualsOf(values, columns, normal);
  const deviation = Math.sqrt(mean(residuals.slice(0, normal).map((value) => value ** 2)));
  const size = Math.abs(mean(values.slice(0, normal))) || largest(values.map(Math.abs));
  const furthest = largest(residuals.slice(normal).map(Math.abs));
  return furthest / Math.max(deviation, MIN_SPREAD * size) || 0;
}

/** A fit made in normal times fails far outside them, so an abnormal parent also gets its child's score. */
function adjustForDescendants(
  scores: Map<Metric, number>,
  parents: Map<Metric, Metric[]>,
): Map<Metric, number> {
  const adjusted = new Map(scores);
  for (const [child, score] of scores) {
    if (score < ABNORMAL) continue;
    // A set's loop also visits what is added to it.
    const ancestors = new Set(parents.get(child));
    for (const ancestor of ancestors) {
      const own = scores.get(ancestor) ?? 0;
      if (own < ABNORMAL) parents.get(ancestor)?.forEach((next) => ancestors.add(next));
      else if (ancestor !== child)
        adjusted.set(ancestor, Math.max(adjusted.get(ancestor) ?? 0, own + score));
    }
  }
  return adjusted;
}

const rowSchema = z.object({
  service: z.string(),
  name: z.string(),
  /** Counted from the start of the window. */
  steps: z.array(z.number()),
  values: z.array(z.number()),
});

/** Each service's mean of each metric, at the usual step of the readings. */
const metricsSql = (readings: string): string => `
  WITH readings AS MATERIALIZED (${readings}),
  usual AS (
    SELECT greatest(${MIN_STEP}, median(gap)) AS step_ms FROM (
      SELECT time_ms - lag(time_ms) OVER (PARTITION BY series_id ORDER BY time_ms) AS gap FROM readings
    )
  )
  SELECT service, name, list(step ORDER BY step) AS steps, list(value ORDER BY step) AS "values" FROM (
    SELECT service, name, floor((time_ms - $start) / step_ms) AS step, avg(value) AS value
    FROM readings, usual GROUP BY ALL
  ) GROUP BY service, name
  HAVING count(*) FILTER (step < 0) >= ${MIN_NORMAL_READINGS} AND max(step) >= 0
  ORDER BY service, name`;

const rankLikeCirca =
  (calls: Call[]): RankServices =>
  async (store, window, otherWindows, options) => {
    const sql = metricsSql(readingsSql({ window, otherWindows }));
    const rows = await store.all(sql, { start: window.start }, rowSchema, options);
    const allSteps = [...new Set(rows.flatMap(({ steps }) => steps))].sort((a, b) => a - b);
    const normal = allSteps.filter((step) => step < 0).length;
    const metrics = rows.map(({ service, name, steps, values }): Metric => {
      const known = new Map(steps.map((step, index) => [step, values[index]]));
      // A reading holds until the next.
      let last = values[0] ?? 0;
      const held = allSteps.map((step) => (last = known.get(step) ?? last));
      return { service, role: roleOf(name), values: held };
    });
    const parents = parentsOf(metrics, calls);
    const scores = new Map(
      Array.from(parents, ([metric, own]) => [metric, testRegression(metric, own, normal)]),
    );
    return bestOfEachService(
      Array.from(adjustForDescendants(scores, parents), ([{ service }, score]) => ({
        service,
        score,
      })),
    );
  };

const NAME = 'circa-style';

export const circaStyle = windowRanker(
  {
    name: NAME,
    reads: 'metric',
    alsoReads: ['trace'],
    description: {
      en: 'Our version of CIRCA: metrics that their parents in the call graph no longer explain.',
      zh: '参照 CIRCA 的自行实现：找出无法再由调用图中上游指标解释的指标。',
    },
  },
  async ({ store, range, signal }) => {
    const { edges } = await topology(store, range, { signal });
    const calls = edges.filter(({ caller, callee }) => caller !== callee);
    if (calls.length === 0) throw new Failure('algorithm-no-calls', { name: NAME });
    return rankLikeCirca(calls);
  },
);
