import type { LogLikeness } from '@contract/telemetry/logs';
import type { SeriesRef } from '@contract/evidence/evidence';
import { MINUTE, timeRange, type Millis, type TimeRange } from '@contract/time';
import { paramsOfRange } from './viewKey';

export const PATHS = {
  home: '/home',
  faultInjection: '/faultInjection',
  campaigns: '/faultInjection/campaigns',
  dataMonitor: '/dataMonitor',
  services: '/dataMonitor/services',
  topology: '/dataMonitor/topology',
  faults: '/dataMonitor/error/fault',
  logs: '/dataMonitor/error/log',
  metrics: '/dataMonitor/error/metric',
  traces: '/dataMonitor/error/trace',
  evidence: '/dataMonitor/evidence',
  notes: '/dataMonitor/notes',
  audit: '/audit',
  rankings: '/rankings',
  algorithms: '/algorithmManagement',
  templates: '/algorithmTemplate',
  evaluations: '/evaluateData',
  evaluation: '/evaluateData/evaluateDataDetail',
  userManagement: '/userManagement',
  users: '/userManagement/user',
  roles: '/userManagement/role',
  userCenter: '/userCenter',
  archives: '/archives',
  studies: '/studies',
  targets: '/targets',
  login: '/login',
  register: '/reg',
  resetPassword: '/pwdReset',
} as const;
export type Screen = keyof typeof PATHS;

type Params = Record<string, string | string[] | undefined>;

function linkTo(path: string, range: TimeRange, params: Params = {}): string {
  const search = new URLSearchParams({ ...paramsOfRange(range) });
  for (const [name, values = []] of Object.entries(params)) {
    for (const value of [values].flat()) search.append(name, value);
  }
  return `${path}?${search.toString()}`;
}

export const around = (time: Millis, margin: number = MINUTE): TimeRange =>
  timeRange(Math.max(0, time - margin), time + margin);

/** Files may name a pod in one signal and only its service in another. */
interface Owner {
  pod?: string[];
  /** Stands for all its pods. */
  service?: string;
  /** Takes the place of `pod` where an archive has nothing under that name. */
  orService?: string;
}

export const ownerOf = ({ pod, service }: { pod: string | null; service: string }): Owner =>
  pod ? { pod: [pod], orService: service || undefined } : { service };

/** A search for traces that hold a span which passes every filter, and a trace to open. */
interface TraceLink {
  service?: string;
  /** An operation or a route. */
  operation?: string;
  minMicros?: number;
  maxMicros?: number;
  errorsOnly?: boolean;
  /** In the query language. */
  q?: string;
  trace?: string;
  span?: string;
  /** The span's service, which tells apart spans that share an id. */
  of?: string;
}

const millisText = (micros: number): string => `${micros / 1000}ms`;

/** How screens link to one another. Each page reads the parameters named here from its URL. */
export const links = {
  /** `q` is plain search text. `log` opens a row by its id, and `like` one that no id finds. */
  logs: (
    range: TimeRange,
    {
      like,
      ...params
    }: Owner & {
      q?: string;
      query?: string;
      pattern?: string;
      log?: string;
      like?: LogLikeness;
    } = {},
  ) => linkTo(PATHS.logs, range, { ...params, like: like && JSON.stringify(like) }),
  metrics: (range: TimeRange, params?: Owner & { metric?: string[] }) =>
    linkTo(PATHS.metrics, range, { ...params }),
  /** Any one series, with or without a pod. */
  series: (
    range: TimeRange,
    { name, kpiName, cmdbId }: Pick<SeriesRef, 'name' | 'kpiName' | 'cmdbId'>,
  ) => linkTo(PATHS.metrics, range, { view: 'labels', name, series: kpiName, owner: cmdbId }),
  traces: (range: TimeRange, { minMicros, maxMicros, errorsOnly, ...params }: TraceLink = {}) =>
    linkTo(PATHS.traces, range, {
      ...params,
      min: minMicros === undefined ? undefined : millisText(Math.floor(minMicros)),
      max: maxMicros === undefined ? undefined : millisText(Math.ceil(maxMicros)),
      errors: errorsOnly ? '1' : undefined,
    }),
  /** Of a campaign on the signed-in server. */
  audit: (campaign: string) => `${PATHS.audit}?${new URLSearchParams({ campaign }).toString()}`,
  addTarget: `${PATHS.targets}?add=1`,
  topology: (range: TimeRange) => linkTo(PATHS.topology, range),
  /** The range is the window to explain, such as a fault's own time. */
  evidence: (range: TimeRange) => linkTo(PATHS.evidence, range),
  postMortem: (range: TimeRange, service?: string) =>
    linkTo(PATHS.evidence, range, { view: 'report', service }),
};
