import { crash, json, ok, page, refusal, startFakeServer, zipFile } from './fakeServer';
import { unmodifiedFaults } from './unmodifiedFaults';
import { makeZip } from './zips';

export const API_KEY = 'c0ffee'.repeat(6) + 'abcd';
export const TOKEN = 'made.up.token';
export const ACCOUNT = { username: 'tester', email: 'tester@example.com', password: 'Passw0rd-9' };

/** The made-up telemetry begins here, unless the server is given another `start`. */
export const START = Date.UTC(2025, 2, 1, 8) / 1000;

const iso = (time) => new Date(time * 1000).toISOString();
const beijing = (time) => iso(time + 8 * 3600).replace('.000Z', '+08:00');
const table = (header, rows) => [header, ...rows.map((row) => row.join(','))].join('\n') + '\n';

/** Five minutes: three log rows, a trace of two spans, a metric and a fault on two pods. */
function telemetry(start) {
  const span = { type: 'request', status_code: 0, trace_id: 'ab'.repeat(16) };
  return {
    logs: [
      { id: 'log-a', time: start + 1.5, pod: 'frontend-0', message: 'order placed' },
      { id: 'log-b', time: start + 61, pod: 'emailservice-1', message: 'mail queue is full' },
      { id: 'log-c', time: start + 62, pod: 'frontend-0', message: '支付失败' },
    ],
    spans: [
      ['frontend', '1'.repeat(16), '', 0, 9000, 'GET /checkout'],
      ['emailservice', '2'.repeat(16), '1'.repeat(16), 1000, 4000, 'SendMail'],
    ].map(([cmdb_id, span_id, parent_span, offset, duration, operation_name]) => ({
      ...span,
      timestamp: (start + 2) * 1e6 + offset,
      ...{ cmdb_id, span_id, parent_span, duration, operation_name },
    })),
    threads: [12, 12, 31, 30, 12].map((value, minute) => ({ time: start + 60 * minute, value })),
    faults: ['emailservice-0', 'emailservice-1'].map((pod) => ({
      timestamp: start + 60,
      service: 'emailservice',
      cmdb_id_list: pod,
      failure_type: 'cpu',
      duration: 120,
    })),
  };
}

function telemetryRoutes(start, all) {
  const within = (query, rows, timeOf) =>
    rows.filter((row) => timeOf(row) >= query.start_time && timeOf(row) <= query.end_time);
  const logs = ({ query }) => within(query, all.logs, (row) => row.time);
  const spans = ({ query }) => within(query, all.spans, (row) => row.timestamp / 1e6);
  const threads = ({ query }) => within(query, all.threads, (row) => row.time);
  const faults = ({ query }) => within(query, all.faults, (row) => row.timestamp);
  const found = (rows) => (rows.length > 0 ? ok(rows) : refusal('No data found.'));
  const exported = async (name, header, rows) =>
    rows.length > 0 ? zipFile(await makeZip({ [name]: table(header, rows) })) : crash();
  const SPAN_COLUMNS =
    'timestamp,cmdb_id,span_id,trace_id,duration,type,status_code,operation_name,parent_span';

  return {
    'GET /podlist': () => ok(['emailservice-0', 'emailservice-1', 'frontend-0']),
    'GET /metricname': () => ok(['container_threads']),
    'GET /lognum': () => ok([{ date: iso(start).slice(0, 13) + ':00:00', log_count: 3 }]),
    'GET /metric': (request) => {
      const { pod, metric_name } = request.query;
      const known = pod === 'emailservice-0' && metric_name === 'container_threads';
      const points = known ? threads(request) : [];
      const error = `No data found for metric ${metric_name} and pod ${pod}`;
      if (points.length === 0) return refusal('Error in data.', { error });
      return ok(points.map(({ time, value }) => ({ time: beijing(time), value })));
    },
    'GET /log': (request) =>
      found(
        logs(request).map(({ id, time, pod, message }) => ({
          _id: id,
          _source: { '@timestamp': iso(time), message, kubernetes: { pod: { name: pod } } },
        })),
      ),
    'GET /trace': (request) =>
      found(
        spans(request)
          .filter((span) => !span.parent_span)
          .map(({ trace_id, duration, operation_name, timestamp }) => ({
            ...{ trace_id, duration, operation_name, timestamp },
            status: 'Success',
          })),
      ),
    'GET /traceid': ({ query }) =>
      found(
        all.spans
          .filter((span) => span.trace_id === query.trace_id)
          .map(({ trace_id, ...span }) => span),
      ),
    'GET /chaosmesh/get': (request) => ok({ ground_truth: faults(request) }),
    'GET /chaosmesh/groundtruthextract': async (request) => {
      const column = (key) => faults(request).map((row) => row[key]);
      const truth = { cmdb_id: column('cmdb_id_list') };
      for (const key of ['timestamp', 'service', 'failure_type', 'duration']) {
        truth[key] = column(key);
      }
      return zipFile(await makeZip({ 'groundtruth/groundtruth.json': JSON.stringify(truth) }));
    },
    'GET /logextract': (request) =>
      exported(
        'log/log.csv',
        ',log_id,timestamp,date,cmdb_id,message',
        logs(request).map((row, n) => [n, row.id, row.time, iso(row.time), row.pod, row.message]),
      ),
    'GET /traceextract': (request) =>
      exported(
        'trace/trace.csv',
        `,${SPAN_COLUMNS}`,
        spans(request).map((span, n) => [n, ...SPAN_COLUMNS.split(',').map((key) => span[key])]),
      ),
    'GET /metricexport': async (request) => {
      const series = ['observe.emailservice-0', 'container_threads'];
      const rows = threads(request).map(({ time, value }) => [time, ...series, value]);
      const name = 'metric/metric/container/kpi_container_threads.csv';
      const text = table('timestamp,cmdb_id,kpi_name,value', rows);
      return zipFile(await makeZip(rows.length > 0 ? { [name]: text } : {}));
    },
  };
}

function authRefusal(header) {
  if (header === undefined) return refusal('No authenticate header');
  if (header === `apikey ${API_KEY}` || header === `token ${TOKEN}`) return null;
  const isKey = header.startsWith('apikey ');
  return refusal(isKey ? 'ApiKeyToken matching query does not exist.' : 'Invalid token');
}

/**
 * Imitates AIOpsArena on made-up data: only `API_KEY` signs in, unless `loginFixed`. With
 * `prefix` it sits behind a proxy that strips it. `routes`, also changeable later on the result,
 * replaces answers: `{'GET /log': (request, response) => crash()}`.
 */
export async function startUnmodifiedServer(options = {}) {
  const { prefix = '', loginFixed = false, start = START, tls } = options;
  const login = (field) => (request) => {
    const { password, ...identity } = ACCOUNT;
    if (request.json[field] !== ACCOUNT[field]) {
      return refusal('error: User matching query does not exist.');
    }
    if (request.json.password !== password) return refusal('Wrong Password!');
    if (loginFixed) return ok({ token: TOKEN, ...identity });
    return refusal('error: Object of type DeferredAttribute is not JSON serializable');
  };
  const data = telemetry(start);
  const faults = unmodifiedFaults(start, data.faults);
  const routes = {
    'POST /loginByUsername': login('username'),
    'POST /loginByEmail': login('email'),
    ...telemetryRoutes(start, data),
    ...faults.routes,
    ...options.routes,
  };

  const answer = (request, response) => {
    if (!request.path.startsWith(`${prefix}/`)) return page(200, 'The web console');
    const path = request.path.slice(prefix.length);
    const isOpen = /^\/(loginBy(Username|Email)|sendEmail|register|retrieve)$/.test(path);
    const refused = isOpen ? null : authRefusal(request.headers.authorization);
    if (refused) return refused;
    const route = routes[`${request.method} ${path}`];
    if (route) return route(request, response);
    if (!Object.keys(routes).some((key) => key.endsWith(` ${path}`))) return page(404, 'Not found');
    return json(400, { data: null, code: 1, message: 'Invalid API request method.' });
  };
  return { ...(await startFakeServer(answer, { tls })), tick: faults.tick, routes };
}
