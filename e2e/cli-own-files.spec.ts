import { expect, test } from '@playwright/test';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { INCIDENT, incidentTraceId, writeIncidentFolder } from '../src-main/cli/examples/incident';
import { arena } from './support/cli';

const scratch = (name) => test.info().outputPath(name);
const run = (...args) => arena(args, { home: scratch('home') });
const json = async (...args) => JSON.parse((await run(...args, '--json')).stdout);

test("an incident's folder gives logs, traces, metrics and a diagnosis, joined", async () => {
  const folder = await writeIncidentFolder(scratch('incident'));
  expect(await json('inspect', folder)).toMatchObject({
    format: 'json-logs, prometheus, jaeger',
    logs: { kept: 900 },
    spans: { kept: 1500, traces: 300, orphans: 0 },
    metrics: { kept: 123 },
    problems: [],
  });

  const { fault } = INCIDENT;
  const row = await json('logs', folder, '--level', 'error', '--to', String(fault.start + 1));
  expect(row).toMatchObject({
    service: 'ledger',
    traceId: incidentTraceId(180),
    attributes: { 'order.id': 7180 },
  });
  const { spans } = await json('trace', folder, '--id', row.traceId);
  expect(spans.find(({ id }) => id === row.spanId)).toMatchObject({
    service: 'ledger',
    depth: 4,
    failed: true,
    attributes: { 'http.route': '/ledger' },
    events: [{ name: 'lock timeout' }],
  });
  const name = ['--name', 'container_cpu_usage_seconds_total'];
  const points = await json('metric', folder, ...name, '--service', 'ledger');
  expect(new Set(points.map(({ value }) => value))).toEqual(new Set([null, 0.125, 1.5]));

  const [{ verdict, suspects }] = await json(
    'diagnose',
    folder,
    '--at',
    String(fault.start),
    '--for',
    '2m',
  );
  expect([verdict, suspects[0].service]).toEqual(['effect', 'ledger']);
  expect(new Set(suspects[0].reasons.map(({ link }) => link.to))).toEqual(
    new Set(['metric', 'traces', 'logs']),
  );
});

test('says what it assumes or cannot tell, and takes flags for it', async () => {
  const path = scratch('desk.csv');
  await writeFile(path, 'when,what,who\n2025-03-01 18:00:00,card declined,pay desk\n');
  const refused = await run('inspect', path);
  expect([refused.code, refused.stdout]).toEqual([1, '']);
  expect(refused.stderr).toMatch(/desk.csv is a table with the columns when, what, who.*--map/);

  const mapped = await run('logs', path, '--map', 'message=what', '--json');
  expect(mapped.stderr).toContain('name no zone, and are read as UTC');
  expect(JSON.parse(mapped.stdout)).toMatchObject({
    time: '2025-03-01T18:00:00.000Z',
    message: 'card declined',
  });
  expect((await json('logs', path, '--zone', 'Asia/Shanghai')).time).toBe(
    '2025-03-01T10:00:00.000Z',
  );
  expect((await run('logs', path, '--zone', 'Mars/Olympus')).code).toBe(2);
});

test('a search without a match says where else to look', async () => {
  const scratch = test.info().outputPath();
  const path = join(scratch, 'pay.log');
  const line = { time: '2025-03-01T10:00:00Z', msg: 'failed', err: { code: 'ECONNREFUSED' } };
  await writeFile(path, `${JSON.stringify(line)}\n`);
  const count = (...flags) =>
    arena(['logs', path, '--count', ...flags], { home: join(scratch, 'home') });
  expect(await count('--grep', 'econnrefused')).toMatchObject({
    stdout: '0\n',
    stderr: expect.stringContaining('in any field: 1.'),
  });
  expect((await count('--service', 'cart')).stderr).toContain('No log row has the service "cart"');
  expect(await count('--service', 'pay', '--grep', 'absent')).toMatchObject({ stderr: '' });
});
