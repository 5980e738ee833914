import { POD_SUFFIX } from '@contract/telemetry/serviceName';
import type { Attributes, Origin } from './model';

/** The usual names of OpenTelemetry, ECS, Kubernetes' log shippers, Loki and Prometheus. */
// prettier-ignore
export const ORIGIN_FIELDS: Record<keyof Origin, readonly string[]> = {
  service: [
    'service.name', 'service_name', 'serviceName', 'service', 'svc', 'dd.service', 'app',
    'app_name', 'appName', 'application', 'Application', 'kubernetes.labels.app',
    'compose_service', 'container_label_com_docker_compose_service', 'SYSLOG_IDENTIFIER',
  ],
  pod: [
    'k8s.pod.name', 'k8s_pod_name', 'kubernetes.pod.name', 'kubernetes.pod_name',
    'kubernetes_pod_name', 'resource.labels.pod_name', 'pod_name', 'podName', 'pod',
  ],
  node: [
    'k8s.node.name', 'k8s_node_name', 'kubernetes.node.name', 'kubernetes.host', 'node_name',
    'node', 'host.name', 'hostname',
  ],
  namespace: [
    'k8s.namespace.name', 'k8s_namespace_name', 'kubernetes.namespace', 'kubernetes.namespace_name',
    'kubernetes_namespace', 'resource.labels.namespace_name', 'namespace',
  ],
};

/** What flat attributes or labels state about who they belong to. */
export function originOf(attributes: Attributes): Origin {
  const first = (names: readonly string[]): string | undefined => {
    for (const name of names) {
      const value = attributes[name];
      if (typeof value === 'string' && value !== '') return value;
    }
    return undefined;
  };
  const { service, pod, node, namespace } = ORIGIN_FIELDS;
  return {
    service: first(service),
    pod: first(pod),
    node: first(node),
    namespace: first(namespace),
  };
}

/** SQL for what `serviceOf` does. */
export const serviceSql = (pod: string): string =>
  `(CASE WHEN contains(${pod}, '-') THEN regexp_replace(${pod}, '${POD_SUFFIX.source}', '\\1') ELSE ${pod} END)`;

/** Unlike a machine's name, a generated pod's ends in five random characters. */
export const isPodNameSql = (host: string): string =>
  `(regexp_matches(${host}, '-[a-z\\d]{5}$') AND ${serviceSql(host)} <> ${host})`;

const KUBELET_PATHS = [
  /(?:^|\/)(?<pod>[a-z\d.-]+)_(?<namespace>[a-z\d-]+)_[a-z\d-]+-[\da-f]{64}\.log[^/]*$/,
  /(?:^|\/)(?<namespace>[a-z\d-]+)_(?<pod>[a-z\d.-]+)_[\da-f-]{32,36}\/[^/]+\/\d+\.log[^/]*$/,
];
/** Other digits are part of a name, as the hash of a deployment is. */
const DATE = String.raw`(?<!\d)(?:19|20)\d\d-?(?:0[1-9]|1[0-2])-?(?:0[1-9]|[12]\d|3[01])`;
/** A date with its year last, or a Unix time, that ends the name. */
const LAST_STAMP = String.raw`(?<=[-_.])(?:\d{4}(?:19|20)\d\d|\d{10}(?:\d{3})?)(?=\.|$)`;
const LEADING_DATE = new RegExp(String.raw`^${DATE}(?:[T_-]\d{2,6}(?:[-:]\d\d){0,2}Z?)?[-_. ]+`);
/** Extensions, and the numbers and dates of rotation and of repeated downloads. */
const AFTER_NAME = new RegExp(
  String.raw`(?:[-_.]?(?:${DATE}|${LAST_STAMP}).*|\.(?:logs?|txt|out|err|(?:nd)?jsonl?|[ct]sv)(?![a-z]).*|\.[a-z]\w*| \(\d+\).*)$`,
  'i',
);
const STREAM_WORD = /[-_.](?:logs?|std(?:out|err)|access|errors?|previous|metrics|spans|traces)$/i;
const SAYS_NOTHING =
  /^(?:\d*|txt|jsonl?|app|application|server|service|main|logs?|out|output|err|std(?:out|err)|access|errors?|combined|debug|current|data|metric|(?:metrics|scrape)(?:[-_.]?\d+)?|spans|traces|var|tmp)$/i;

/** For rows that state no origin: a kubelet's pod, or the nearest file or folder name that says something. */
export function originOfPath(path: string): Origin & { pod: string } {
  const named = KUBELET_PATHS.map((form) => form.exec(path)?.groups).find(Boolean);
  if (named?.pod) return { pod: named.pod, namespace: named.namespace };
  const parts = path.split('/').reverse();
  const names = parts.map((part) =>
    part.replace(LEADING_DATE, '').replace(AFTER_NAME, '').replace(STREAM_WORD, ''),
  );
  return { pod: names.find((name) => !SAYS_NOTHING.test(name)) ?? (names[0] || parts[0] || path) };
}
