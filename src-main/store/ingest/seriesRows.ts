// What the name and labels of a series say about it.
import { serviceOf } from '@contract/telemetry/serviceName';
import type { Origin, Series } from '../model';
import { originOf } from '../origin';

/** These exporters describe other pods than their own, so their `service` and `job` are not the pod's. */
const ABOUT_OTHERS = /^(?:container|kube)_/;
/** These describe a whole workload, and name it in a label of its kind. Any pod is the exporter's. */
const ABOUT_WORKLOAD = /^kube_(deployment|statefulset|daemonset)_/;
const MESH_LABELS = [
  'reporter',
  'source_workload',
  'destination_workload',
  'request_protocol',
  'response_code',
  'grpc_response_status',
];

/** A row of the table `series`, but for its id. */
export interface SeriesRow extends Origin, Mesh {
  full_name: string;
  owner: string;
  name: string;
  labels: string;
  variant: string;
  type?: Series['type'];
  unit?: string;
  family: string;
}

interface Mesh {
  side?: string;
  caller?: string;
  callee?: string;
  response_code?: number;
  grpc_status?: number;
}

const codeOf = (text = ''): number | undefined =>
  /^\d{1,9}$/.test(text) ? Number(text) : undefined;

function meshOf({ labels }: Series): Mesh {
  const { reporter, source_workload: caller, destination_workload: callee } = labels;
  if (!caller || !callee) return {};
  return {
    side: reporter === 'source' ? 'source' : 'destination',
    caller,
    callee,
    response_code: codeOf(labels.response_code),
    grpc_status: codeOf(labels.grpc_response_status),
  };
}

/** Prometheus Operator's `service` is the Kubernetes Service that it scraped, not the workload. */
const namesScrapedService = ({ labels }: Series, stated: string | undefined): boolean =>
  Boolean(labels.job && labels.namespace && stated === labels.service) &&
  (labels.endpoint !== undefined || labels.job === stated);

/** `pod` is whatever reports the series. It is undefined only when nothing at all names that. */
export function originOfSeries(series: Series): Origin {
  const { name, labels } = series;
  // Prometheus renames an exporter's own label where the scraped pod has one too.
  const { exported_pod = labels.pod, exported_namespace = labels.namespace } = labels;
  const labelled = originOf({ ...labels, pod: exported_pod, namespace: exported_namespace });
  const namespace = series.namespace ?? labelled.namespace;
  const described = labels[ABOUT_WORKLOAD.exec(name)?.[1] ?? ''];
  if (described && series.service === undefined)
    return { service: described, pod: described, namespace };
  const { side, caller, callee } = meshOf(series);
  const pod = series.pod ?? labelled.pod;
  const node = series.node ?? labelled.node;
  const ofPod = pod === undefined ? undefined : serviceOf(pod);
  const stated =
    ofPod !== pod && namesScrapedService(series, labelled.service) ? ofPod : labelled.service;
  // Docker's containers have a name and no pod.
  const candidates = ABOUT_OTHERS.test(name)
    ? [ofPod, labelled.service, labels.container, labels.name]
    : [side === 'source' ? caller : callee, stated, ofPod, labels.container];
  const workload = series.service ?? candidates.find(Boolean);
  const service = workload ?? labels.job?.split('/').at(-1);
  return {
    service,
    pod: [pod, workload, labels.instance, service, node].find(Boolean),
    node,
    namespace,
  };
}

export const sortedLabels = ({ labels }: Series): [string, string][] =>
  Object.entries(labels).sort(([a], [b]) => (a < b ? -1 : 1));

export function selectorOf(series: Series): string {
  const labels = sortedLabels(series).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return labels.length > 0 ? `${series.name}{${labels.join()}}` : series.name;
}

/** The labels in which some series differ. Those of a mesh have their own columns. */
function varyingLabels(siblings: Series[]): Set<string> {
  const names = new Set(siblings.flatMap(({ labels }) => Object.keys(labels)));
  const isMesh = siblings.some((series) => meshOf(series).side);
  const varies = (name: string): boolean =>
    siblings.some(({ labels }) => labels[name] !== siblings[0]?.labels[name]);
  return new Set(
    [...names].filter((name) => varies(name) && !(isMesh && MESH_LABELS.includes(name))),
  );
}

function variantOf(series: Series, varying: Set<string>): string {
  const { name, spelling } = series;
  if (spelling && !series.labels.response_code) {
    return spelling.metric.startsWith(`${name}.`) ? spelling.metric.slice(name.length + 1) : '';
  }
  const labels = sortedLabels(series).filter(([label]) => varying.has(label));
  return labels.map((label) => label.join('=')).join(', ');
}

/** Files of one name may hold different queries, so their series get the folders that differ. */
function withDistinctNames(all: Series[]): Series[] {
  const ofFiles = Map.groupBy(
    all.filter(({ folders }) => folders),
    ({ name }) => name,
  );
  const depths = new Map(
    Array.from(ofFiles, ([name, namesakes]) => {
      const count = (from: number): number =>
        new Set(namesakes.map(({ folders }) => folders?.slice(from).join('/'))).size;
      const places = count(0);
      let depth = places > 1 ? 1 : 0;
      while (count(-depth) < places) depth++;
      return [name, depth];
    }),
  );
  return all.map((series) => {
    const depth = depths.get(series.name);
    return depth && series.folders
      ? { ...series, name: [...series.folders.slice(-depth), series.name].join('/') }
      : series;
  });
}

/** In the order given. */
export function toSeriesRows(all: Series[]): SeriesRow[] {
  const owned = withDistinctNames(all).map((series) => {
    const origin = originOfSeries(series);
    return { series, origin, chart: JSON.stringify([series.name, origin.pod]) };
  });
  const varying = new Map(
    Array.from(
      Map.groupBy(owned, ({ chart }) => chart),
      ([chart, siblings]) => [chart, varyingLabels(siblings.map(({ series }) => series))],
    ),
  );
  return owned.map(({ series, origin, chart }) => {
    const { name, spelling, type, unit } = series;
    const pod = origin.pod ?? 'unknown';
    return {
      ...origin,
      ...meshOf(series),
      pod,
      full_name: spelling?.metric ?? selectorOf(series),
      owner: spelling?.owner ?? pod,
      name,
      labels: JSON.stringify(series.labels),
      variant: variantOf(series, varying.get(chart) ?? new Set()),
      type,
      unit,
      family: /^(container|istio)_/.exec(name)?.[1] ?? 'other',
    };
  });
}
