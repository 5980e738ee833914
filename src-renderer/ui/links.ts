import { MINUTE, timeRange, type Millis, type TimeRange } from '@contract/time';

export const PATHS = {
  home: '/home',
  faultInjection: '/faultInjection',
  campaigns: '/faultInjection/campaigns',
  dataMonitor: '/dataMonitor',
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
  login: '/login',
  register: '/reg',
  resetPassword: '/pwdReset',
} as const;

type Params = Record<string, string | string[] | undefined>;

function linkTo(path: string, { start, end }: TimeRange, params: Params = {}): string {
  const search = new URLSearchParams({ from: `${Math.floor(start)}`, to: `${Math.ceil(end)}` });
  for (const [name, values = []] of Object.entries(params)) {
    for (const value of [values].flat()) search.append(name, value);
  }
  return `${path}?${search.toString()}`;
}

export const around = (time: Millis, margin: number = MINUTE): TimeRange =>
  timeRange(Math.max(0, time - margin), time + margin);

/** How screens link to one another. Each page reads the parameters named here from its URL. */
export const links = {
  /** `service` stands for all its pods, `q` is the search text and `log` opens a row by its id. */
  logs: (
    range: TimeRange,
    params?: { pod?: string[]; service?: string; q?: string; pattern?: string; log?: string },
  ) => linkTo(PATHS.logs, range, params),
  metrics: (range: TimeRange, params?: { pod?: string[]; service?: string; metric?: string[] }) =>
    linkTo(PATHS.metrics, range, params),
  traces: (
    range: TimeRange,
    params?: { service?: string; operation?: string; trace?: string; span?: string },
  ) => linkTo(PATHS.traces, range, params),
  /** Of a campaign on the signed-in server. */
  audit: (campaign: string) => `${PATHS.audit}?${new URLSearchParams({ campaign }).toString()}`,
  topology: (range: TimeRange) => linkTo(PATHS.topology, range),
  /** The range is the window to explain, such as a fault's own time. */
  evidence: (range: TimeRange) => linkTo(PATHS.evidence, range),
};
