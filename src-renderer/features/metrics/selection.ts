import { METRIC_SPLITS, type MetricCatalog, type MetricSplit } from '@contract/telemetry/metrics';
import { podsOf, type Inventory } from '@contract/faults/inventory';
import { serviceOf } from '@contract/telemetry/serviceName';

const DEFAULT_METRICS = [
  'container_cpu_cfs_periods_total',
  'container_cpu_cfs_throttled_seconds_total',
  'container_cpu_load_average_10s',
  'container_cpu_system_seconds_total',
  'container_threads',
];
/** A link comes from a fault or a suspect, so what shows a fault goes first. */
const PREFERRED_METRICS = [
  'container_cpu_usage_seconds_total',
  'container_memory_working_set_bytes',
  'container_threads',
];
const PREFERRED_WORDS = /error|fail|latency|duration|request|cpu|mem/i;
/** A histogram's many lines, and what a runtime or a scraper says of itself. */
const SIDE_SERIES = /[._](bucket|created|info)$|^(go|promhttp|scrape)_/;

export interface Selection {
  pods: string[];
  metrics: string[];
  split: MetricSplit;
}

export const isIstio = (name: string): boolean => name.startsWith('istio_');

export const union = (...lists: string[][]): string[] => [...new Set(lists.flat())];

/** Null when the address leaves the choice open. An empty value chooses nothing. */
const listed = (params: URLSearchParams, name: string): string[] | null =>
  params.has(name) ? union(params.getAll(name).filter(Boolean)) : null;

function podsInCatalog(service: string, { pods, owners = [] }: MetricCatalog): string[] {
  const stated = owners.filter(({ services }) => services.includes(service)).map(({ pod }) => pod);
  return stated.length > 0 ? stated : pods.filter((pod) => serviceOf(pod) === service);
}

function podsOfService(service: string, catalog: MetricCatalog, inventory?: Inventory): string[] {
  const found = podsInCatalog(service, catalog);
  if (found.length > 0) return found;
  // AIOpsArena leaves a service out of its list of pods, yet has its metrics.
  const stated = inventory ? podsOf(inventory, service) : [];
  return stated.length > 0 ? stated : [service];
}

function linkedPods(
  params: URLSearchParams,
  catalog: MetricCatalog,
  inventory?: Inventory,
): string[] | null {
  const [pods, service, orService] = [
    listed(params, 'pod'),
    params.get('service'),
    params.get('orService'),
  ];
  if (!pods) return service ? podsOfService(service, catalog, inventory) : null;
  if (!orService || !catalog.owners || pods.some((pod) => catalog.pods.includes(pod))) return pods;
  const instead = podsInCatalog(orService, catalog);
  return instead.length > 0 ? instead : pods;
}

/** The metrics that these pods have, or all where that is not known. */
export function namesOfPods({ names, owners = [] }: MetricCatalog, pods: string[]): string[] {
  const own = new Set(
    owners.filter(({ pod }) => pods.includes(pod)).flatMap((owner) => owner.names),
  );
  return own.size > 0 ? names.filter((_, index) => own.has(index)) : names;
}

const interestOf = (name: string): number =>
  Number(PREFERRED_WORDS.test(name)) - 2 * Number(SIDE_SERIES.test(name));

export function defaultMetrics(names: string[], isLinked: boolean): string[] {
  const wanted = union(isLinked ? PREFERRED_METRICS : [], DEFAULT_METRICS);
  const present = wanted.filter((name) => names.includes(name));
  // Where a pod has metrics of its own too, they fill the places that are left.
  if (present.length > 0 && names.every((name) => /^(container|istio)_/.test(name))) return present;
  const telling = names.toSorted((a, b) => interestOf(b) - interestOf(a));
  return union(present, telling).slice(0, Math.max(present.length, DEFAULT_METRICS.length));
}

export function readSelection(
  params: URLSearchParams,
  catalog: MetricCatalog,
  inventory?: Inventory,
): Selection {
  const linked = linkedPods(params, catalog, inventory);
  const pods = linked ?? catalog.pods.slice(0, 1);
  return {
    pods,
    metrics:
      listed(params, 'metric') ?? defaultMetrics(namesOfPods(catalog, pods), linked !== null),
    split: METRIC_SPLITS.find((split) => split === params.get('split')) ?? 'both',
  };
}

/** Spells out everything, so that changing one choice never changes the default of another. */
export function selectionParams({
  pods,
  metrics,
  split,
}: Selection): Record<string, string[] | string | null> {
  return {
    service: null,
    orService: null,
    pod: pods.length > 0 ? pods : '',
    metric: metrics.length > 0 ? metrics : '',
    split: split === 'both' ? null : split,
  };
}

/** The names that hold every word of the filter. */
export function matching(names: string[], filter: string): string[] {
  const words = filter.toLowerCase().split(/\s+/);
  return names.filter((name) => words.every((word) => name.toLowerCase().includes(word)));
}
