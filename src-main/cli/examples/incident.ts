// The files of docs/tutorials/your-files.md. Tests use them too.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

const START = Date.parse('2025-03-01T10:00:00Z') / 1000;

/** Ten minutes of a made-up system. From minute 6 to 8 `ledger` burns CPU, slows down and fails. */
export const INCIDENT = {
  start: START,
  end: START + 600,
  fault: { start: START + 360, seconds: 120, service: 'ledger' },
  /** Each calls the next. */
  services: ['gateway', 'orders', 'ledger'],
  /** A request every two seconds, with a server span and a log row in each service. */
  requests: 300,
};

const podOf = (service: string): string => `${service}-6c9f7d8b54-x2k7q`;
const hex = (number: number, length: number): string => number.toString(16).padStart(length, '0');
const isFaulty = (time: number): boolean =>
  time >= INCIDENT.fault.start && time < INCIDENT.fault.start + INCIDENT.fault.seconds;

/** As the logs spell it. Jaeger leaves out the first sixteen zeros. */
export const incidentTraceId = (request: number): string => hex(0xabc000 + request, 32);

function request(number: number): { trace: object; logs: [service: string, line: string][] } {
  const time = INCIDENT.start + 2 * number;
  const failed = isFaulty(time) && number % 2 === 0;
  const innermost = (isFaulty(time) ? 400_000 : 4000) + (number % 7) * 100;
  const traceID = incidentTraceId(number).slice(16);
  const spans = [];
  const logs: [string, string][] = [];
  // A server span and a client span for each service, of which the last makes no call.
  const owners = INCIDENT.services.flatMap((service) => [service, service]).slice(0, -1);
  const spanIdAt = (depth: number): string => hex(0x1000 * (number + 1) + depth, 16);
  for (const [depth, service] of owners.entries()) {
    const kind = depth % 2 ? 'client' : 'server';
    const spanID = spanIdAt(depth);
    const startTime = time * 1e6 + 500 * depth;
    const breaks = failed && depth === 4;
    const parent = depth > 0 ? spanIdAt(depth - 1) : null;
    const route = `/${owners[depth + 1] ?? service}`;
    spans.push({
      traceID,
      spanID,
      operationName: `POST ${route}`,
      references: parent ? [{ refType: 'CHILD_OF', traceID, spanID: parent }] : [],
      startTime,
      duration: innermost + 1000 * (4 - depth),
      tags: [
        { key: 'span.kind', type: 'string', value: kind },
        { key: 'http.route', type: 'string', value: route },
        { key: 'http.status_code', type: 'int64', value: failed ? 500 : 201 },
        ...(failed ? [{ key: 'error', type: 'bool', value: true }] : []),
      ],
      logs: breaks
        ? [
            {
              timestamp: startTime + 100,
              fields: [{ key: 'event', type: 'string', value: 'lock timeout' }],
            },
          ]
        : [],
      processID: service,
    });
    if (kind === 'client') continue;
    const row = {
      level: breaks ? 50 : 30,
      time: time * 1000 + depth,
      pid: 1,
      hostname: podOf(service),
      trace_id: incidentTraceId(number),
      span_id: spanID,
      order: { id: 7000 + number, currency: 'EUR' },
      msg: breaks ? 'could not lock the account' : `order ${7000 + number} handled`,
    };
    logs.push([service, JSON.stringify(row)]);
  }
  const processes = Object.fromEntries(
    INCIDENT.services.map((service) => [
      service,
      {
        serviceName: service,
        tags: [{ key: 'k8s.pod.name', type: 'string', value: podOf(service) }],
      },
    ]),
  );
  return { trace: { traceID, spans, processes }, logs };
}

function cpuSeries(service: string): object {
  const values = [];
  for (let time = INCIDENT.start, total = 100; time <= INCIDENT.end; time += 15) {
    values.push([time, String(total)]);
    const isBusy = service === INCIDENT.fault.service && isFaulty(time);
    total += 15 * (isBusy ? 1.5 : 0.125);
  }
  const labels = { pod: podOf(service), namespace: 'prod', job: 'kubelet', service: 'kubelet' };
  return { metric: { __name__: 'container_cpu_usage_seconds_total', ...labels }, values };
}

/** Writes gzipped JSON logs, a Jaeger download and a Prometheus answer, and gives back the folder. */
export async function writeIncidentFolder(folder: string): Promise<string> {
  const requests = Array.from({ length: INCIDENT.requests }, (_, number) => request(number));
  await mkdir(join(folder, 'logs'), { recursive: true });
  for (const service of INCIDENT.services) {
    const rows = requests.flatMap(({ logs }) => logs).filter(([writer]) => writer === service);
    const text = rows.map(([, line]) => `${line}\n`).join('');
    await writeFile(join(folder, 'logs', `${service}.log.gz`), gzipSync(text));
  }
  const traces = { data: requests.map(({ trace }) => trace), total: 0, errors: null };
  await writeFile(join(folder, 'traces-1740823800000.json'), JSON.stringify(traces));
  const data = { resultType: 'matrix', result: INCIDENT.services.map(cpuSeries) };
  await writeFile(join(folder, 'query_range.json'), JSON.stringify({ status: 'success', data }));
  await writeFile(join(folder, 'README.md'), '# Orders were slow\n\nSee the ticket.\n');
  return folder;
}
