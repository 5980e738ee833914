// Which of a server's series are the target's, and whose each one is.
import { describeFailure, type FailureData } from '@contract/failure';
import type { InventoryService } from '@contract/faults/inventory';
import type { PrometheusSection } from '@contract/targets/metrics';
import { serviceOf } from '@contract/telemetry/serviceName';
import type { TimeRange } from '@contract/time';
import { originOfSeries } from '../../store/ingest/seriesRows';
import type { Origin, Series } from '../../store/model';
import { ORIGIN_FIELDS } from '../../store/origin';
import type { RowFilter } from '../backend';
import type { ReportGap } from '../gaps';
import type { SectionContext } from '../parts';
import { oneOf } from '../queryText';
import type { PrometheusClient } from './client';
import {
  ANY_NAME,
  disjoint,
  fromPromql,
  matcher,
  toPromql,
  type Condition,
  type Selector,
} from './selectors';

/** Beside the usual fields, `originOfSeries` may find a service's name in these. */
const WORKLOAD_LABELS = ['container', 'name', 'source_workload', 'destination_workload'];
/** By these metrics the programs that keep telemetry are known. They watch the system, and are no part of it. */
const MONITOR_NAMES =
  '(prometheus|alertmanager|thanos|cortex|grafana|jaeger|tempo|loki)_build_info|vm_app_version';

type Mapping = NonNullable<PrometheusSection['labels']>;

const labelsFor = (member: keyof Origin, mapping: Mapping): string[] =>
  [mapping[member], ...ORIGIN_FIELDS[member]].filter((label) => label !== undefined);

/** All that can bear on a series' origin. */
export const originLabels = (mapping: Mapping = {}): string[] => [
  ...(['service', 'pod', 'node', 'namespace'] as const).flatMap((member) =>
    labelsFor(member, mapping),
  ),
  ...WORKLOAD_LABELS,
  ...['job', 'instance', 'endpoint', 'reporter'],
];

/** Gives a series its origin by the mapped labels, then by the cluster's list, then as the store would. */
export function seriesMaker(mapping: Mapping = {}, listed: InventoryService[] = []) {
  const owners = new Map([
    // A pod that is gone belonged to the service of its successors.
    ...listed.flatMap(({ name, pods }) => pods.map((pod) => [serviceOf(pod), name] as const)),
    ...listed.flatMap(({ name, pods }) => pods.map((pod) => [pod, name] as const)),
  ]);
  return ({ __name__: name = '', ...labels }: Record<string, string>): Series => {
    const stated: Origin = Object.fromEntries(
      Object.entries(mapping).map(([member, label]) => [member, labels[label] || undefined]),
    );
    const origin = originOfSeries({ ...stated, name, labels });
    const { pod = '' } = origin;
    const service =
      stated.service ?? owners.get(pod) ?? owners.get(serviceOf(pod)) ?? origin.service;
    return { name, labels, ...origin, service };
  };
}

/** Which of `pods` a series is of. A service that lists no pods goes by its own name. */
export const podAmong = (pods: string[], { pod, service }: Origin): string | undefined =>
  [pod, service].find((name) => name !== undefined && pods.includes(name));

/** Conditions of which every series of these pods or services meets one. Others may, too. */
function ownedBy(names: string[], listed: InventoryService[], mapping: Mapping): Condition[] {
  const exact = oneOf(names.filter(Boolean));
  if (!exact) return [];
  const listedPods = listed.filter(({ name }) => names.includes(name)).flatMap(({ pods }) => pods);
  const prefixes = oneOf([...names.filter(Boolean), ...listedPods.map(serviceOf)]);
  const each = (labels: string[], pattern: string): Condition[] =>
    labels.map((label) => ({ label, pattern }));
  return [
    ...each(labelsFor('pod', mapping), `(${prefixes})(-.*)?`),
    ...each([...labelsFor('service', mapping), ...WORKLOAD_LABELS], exact),
    ...each(['job'], `(.*/)?(${exact})`),
    ...each(['instance', ...labelsFor('node', mapping)], exact),
  ];
}

/** Leaves out the monitoring's own metrics, unless the server has no others. */
async function withoutMonitors(client: PrometheusClient, range: TimeRange): Promise<Selector> {
  const monitors = await client.labelValues(
    'instance',
    toPromql([matcher('__name__', '=~', MONITOR_NAMES)]),
    range,
  );
  if (monitors.length === 0) return [];
  const others = [matcher('instance', '!~', oneOf(monitors))];
  const names = await client.labelValues('__name__', toPromql([ANY_NAME, ...others]), range);
  return names.length > 0 ? others : [];
}

/** Where the target's series lie, whoever they belong to. */
export async function baseSelectors(
  client: PrometheusClient,
  { match }: PrometheusSection,
  range: TimeRange,
): Promise<Selector[]> {
  return match?.map(fromPromql) ?? [[ANY_NAME, ...(await withoutMonitors(client, range))]];
}

export interface Scope {
  /** They overlap only where those of `match` do. */
  selectors: Selector[];
  /** Null for a series that the selectors let through and the filter does not. */
  seriesOf(labels: Record<string, string>): Series | null;
}

const unlisted = (failure: FailureData): FailureData => ({
  code: 'metrics-services-unlisted',
  params: { en: describeFailure(failure, 'en'), zh: describeFailure(failure, 'zh') },
});

export async function findScope(
  client: PrometheusClient,
  section: PrometheusSection,
  context: SectionContext,
  range: TimeRange,
  { services, pods }: RowFilter = {},
  reportGap?: ReportGap,
): Promise<Scope> {
  const { match, labels: mapping = {} } = section;
  const { namespaces } = context;
  const names = pods ?? services;
  // Pods and `match` choose their series without the cluster's list.
  const needsList = services !== undefined || !(pods ?? match);
  const onOutage = (failure: FailureData): void => {
    if (needsList) reportGap?.(unlisted(failure));
  };
  const listed = namespaces ? (await context.inventory(onOutage)).services : [];
  const present = new Set(names || namespaces ? await client.labelNames(range) : []);
  const usable = (conditions: Condition[]): Condition[] =>
    conditions.filter(({ label }) => present.has(label));

  let bases: Selector[];
  let conditions = names && ownedBy(names, listed, mapping);
  if (namespaces && !match) {
    const within = usable(
      labelsFor('namespace', mapping).map((label) => ({ label, pattern: oneOf(namespaces) })),
    );
    // A namesake in another namespace is another service.
    bases = [within.map(({ label, pattern }) => matcher(label, '=~', `${pattern}|`))];
    conditions ??= [
      ...within,
      ...ownedBy(
        listed.map(({ name }) => name),
        listed,
        mapping,
      ),
    ];
  } else bases = await baseSelectors(client, section, range);

  const narrowings = conditions ? disjoint(usable(conditions)) : [[]];
  const toSeries = seriesMaker(mapping, listed);
  return {
    selectors: bases.flatMap((base) => narrowings.map((narrowing) => [...base, ...narrowing])),
    seriesOf(labels) {
      const series = toSeries(labels);
      const isOfService = !services || services.some((service) => service === series.service);
      return isOfService && (!pods || podAmong(pods, series)) ? series : null;
    },
  };
}
