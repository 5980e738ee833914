import type { PrometheusSection } from '@contract/targets/metrics';
import type { TimeRange } from '@contract/time';
import type { Call } from '../../store/model';
import type { Discovery } from '../parts';
import { discoveryOf } from '../discovery';
import { oneOf } from '../queryText';
import { vectorSchema, type PrometheusClient } from './client';
import { baseSelectors, originLabels, seriesMaker } from './scope';
import { labelName, matcher, toPromql } from './selectors';

/** With more scrape targets, a look at every series would be a burden. */
const MAX_TARGETS = 200;
/** Where a mesh does not know the other side. */
const UNKNOWN = 'unknown';

async function meshCalls(client: PrometheusClient, namespaces?: string[]): Promise<Call[]> {
  const selector = toPromql([
    matcher('__name__', '=~', 'istio_requests_total|istio_tcp_connections_opened_total'),
    ...(namespaces ? [matcher('destination_workload_namespace', '=~', oneOf(namespaces))] : []),
  ]);
  const pairs = await client.query(
    `count by (source_workload, destination_workload) (${selector})`,
    vectorSchema,
  );
  return pairs
    .map(({ metric }) => ({
      caller: metric.source_workload ?? UNKNOWN,
      callee: metric.destination_workload ?? UNKNOWN,
    }))
    .filter(({ caller, callee }) => caller !== UNKNOWN && callee !== UNKNOWN);
}

export async function discover(
  client: PrometheusClient,
  section: PrometheusSection,
  namespaces: string[] | undefined,
  lately: TimeRange,
): Promise<Discovery> {
  const calls = await meshCalls(client, namespaces);
  // A cluster lists its services itself, and better.
  if (namespaces && !section.match) return { services: [], calls };

  const [targets] = section.match ? [] : await client.query('count(up)', vectorSchema);
  const narrowing =
    Number(targets?.value?.[1]) > MAX_TARGETS ? [matcher('__name__', '=', 'up')] : [];
  const present = new Set(await client.labelNames(lately));
  const labels = [...new Set(originLabels(section.labels))].filter((label) => present.has(label));
  const toSeries = seriesMaker(section.labels);
  const origins = [];
  for (const base of await baseSelectors(client, section, lately)) {
    // The name bears on the origin too: some exporters describe other pods than their own.
    const by = ['__name__', ...labels].map(labelName).join();
    const groups = await client.query(
      `count by (${by}) (${toPromql([...base, ...narrowing])})`,
      vectorSchema,
    );
    origins.push(groups.map(({ metric }) => toSeries(metric)));
  }
  return discoveryOf(origins.flat(), calls);
}
