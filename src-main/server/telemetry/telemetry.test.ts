import { once } from 'node:events';
import { zstdDecompressSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { between, faultForm, START, startTestLab } from '../testing/lab';
import { csvRows, unzip } from '../testing/zips';

const DAY = 86_400;
const CPU = 'container_cpu_usage_seconds_total';

const exported = async (lab, path, query) => unzip((await lab.get(path, query)).bytes);
const series = (lab, name, start, end) =>
  lab.get('/metric', { pod: 'cartservice-0', metric_name: name, ...between(start, end) });
const secondsOf = (text) => Date.parse(text) / 1000;

test('rows are compressed for a client that accepts zstd', async () => {
  const lab = await startTestLab();
  const query = between(START - 60, START);
  const accepting = (encodings) =>
    lab.call('GET', '/rows/spans', { query, headers: { 'accept-encoding': encodings } });
  const [plain, packed] = [await accepting('gzip, zstd;q=0'), await accepting('gzip, zstd')];
  expect([plain, packed].map(({ headers }) => headers['content-encoding'])).toEqual([
    undefined,
    'zstd',
  ]);
  expect(packed.bytes.length).toBeLessThan(plain.bytes.length / 4);
  expect(zstdDecompressSync(packed.bytes).equals(plain.bytes)).toBe(true);
});

describe('monitoring', () => {
  test('lists every pod and container metric', async () => {
    const lab = await startTestLab();
    const { data: pods } = await lab.get('/podlist');
    expect(pods).toHaveLength(29);
    expect(pods).toContain('redis-cart-1');
    const { data: names } = await lab.get('/metricname');
    expect(names).toHaveLength(26);
    // The platform loses these two.
    expect(names).toContain('container_threads_max');
    expect(names).toContain('container_network_receive_errors_total');
  });

  test('reaches back 14 days and never past now', async () => {
    const lab = await startTestLab();
    const oldest = START - 14 * DAY;
    expect((await lab.get('/log', between(oldest, oldest + 5))).code).toBe(0);

    const around = between(START - 5, START + 600);
    const logs = (await lab.get('/log', around)).data;
    expect(secondsOf(logs.at(-1)._source['@timestamp'])).toBeLessThanOrEqual(START);
    const starts = (await lab.get('/trace', around)).data.map(({ timestamp }) => timestamp);
    expect(Math.max(...starts)).toBeLessThanOrEqual(START * 1e6);
    const points = (await series(lab, CPU, START - 60, START + 600)).data;
    expect(points.map(({ time }) => time)).toEqual([
      '2025-03-05T19:59:30+08:00',
      '2025-03-05T20:00:30+08:00',
    ]);
  });

  test('a trace cannot be looked up before it happens', async () => {
    const ahead = await startTestLab();
    ahead.advance(60);
    const { trace_id } = (await ahead.get('/trace', between(START + 50, START + 60))).data[0];
    const lab = await startTestLab();
    expect((await lab.get('/traceid', { trace_id })).message).toBe('No data found.');
    lab.advance(60);
    expect((await lab.get('/traceid', { trace_id })).code).toBe(0);
  });

  test('a long series has every minute once', async () => {
    const lab = await startTestLab();
    const { data } = await series(lab, 'container_spec_cpu_quota', START - 300 * 60, START);
    expect(data.map(({ time }) => secondsOf(time))).toEqual(
      Array.from({ length: 301 }, (_, minute) => START - (300 - minute) * 60),
    );
  });

  test('finding nothing is a failure, as on the platform', async () => {
    const lab = await startTestLab();
    const none = { status: 500, code: 1, data: null, message: 'No data found.' };
    for (const range of [between(1000, 1060), between(START + 1, START + 60)]) {
      for (const path of ['/log', '/trace', '/logextract', '/traceextract']) {
        expect(await lab.get(path, range), path).toMatchObject(none);
      }
      const files = await exported(lab, '/metricexport', { ...range, step: 60 });
      expect(Object.keys(files)).toEqual(['SIMULATED.txt']);
    }
    for (const trace_id of ['', 'zz', '0'.repeat(32), 'f'.repeat(32)]) {
      expect(await lab.get('/traceid', { trace_id })).toMatchObject(none);
    }
    expect(await series(lab, 'constructor', START - 60, START)).toMatchObject({
      message: 'Error in data.',
      data: { error: 'No data found for metric constructor and pod cartservice-0' },
    });
    const unknownPod = { pod: 'nowhere-0', metric_name: CPU, ...between(START - 60, START) };
    expect((await lab.get('/metric', unknownPod)).message).toBe('Error in data.');
  });

  test('bad queries and ranges past the bounds get a plain reason', async () => {
    const lab = await startTestLab();
    const last = (seconds) => between(START - seconds, START);
    const chart = { pod: 'frontend-0', metric_name: CPU };
    for (const [path, query, reason] of [
      ['/log', {}, 'start_time is missing.'],
      ['/log', between(START - 0.5, START), 'start_time must be whole Unix seconds.'],
      ['/log', between(START, START * 1000), 'end_time must be whole Unix seconds.'],
      ['/log', between(START, START - 1), 'end_time must not be before start_time.'],
      ['/log', last(6 * 3600 + 1), 'The range must be at most 6 hours.'],
      ['/trace', last(6 * 3600 + 1), 'The range must be at most 6 hours.'],
      ['/logextract', last(2 * DAY + 1), 'The range must be at most 48 hours.'],
      ['/traceextract', last(2 * DAY + 1), 'The range must be at most 48 hours.'],
      ['/metric', { ...chart, ...last(15 * DAY + 1) }, 'The range must be at most 15 days.'],
      ['/metricexport', last(60), 'step is missing.'],
      ['/metricexport', { ...last(60), step: 0 }, 'step must be a whole number of seconds'],
      ['/metricexport', { ...last(2 * DAY), step: 1 }, 'The range must be at most 90000 steps.'],
      ['/lognum', { time_select: 4 }, 'time_select must be one of 1, 2, 3.'],
    ]) {
      expect((await lab.get(path, query)).message).toContain(`error: ${reason}`);
    }
  });

  test('log counts agree with the logs, and days with their hours', async () => {
    const lab = await startTestLab();
    const counts = async (time_select) => (await lab.get('/lognum', { time_select })).data;
    for (const end of [START, START + 20]) {
      const logs = (await lab.get('/log', between(START - 30, end))).data;
      const running = (await counts(1)).at(-1);
      expect(running.date).toBe('2025-03-05T12:00:00');
      // Counts are the model's mean, within the margin that docs/reference/lab-model.md gives.
      expect(Math.abs(running.log_count - logs.length)).toBeLessThan(100);
      lab.advance(20);
    }

    const [hours, week, fortnight] = [await counts(1), await counts(2), await counts(3)];
    expect([hours.length, week.length, fortnight.length]).toEqual([24, 7, 14]);
    const today = hours.filter(({ date }) => date.startsWith('2025-03-05'));
    const log_count = today.reduce((sum, hour) => sum + hour.log_count, 0);
    expect(week.at(-1)).toEqual({ date: '2025-03-05', log_count });
    expect(fortnight.slice(7)).toEqual(week);
  });
});

describe('a fault', () => {
  test('shows in the metrics, and stops showing once deleted', async () => {
    const lab = await startTestLab();
    await lab.post('/chaosmesh/inject', faultForm({ duration: '1h' }));
    lab.advance(600);
    await lab.post('/chaosmesh/delete', { name: 'busy-cart' });
    lab.advance(600);
    const [before, during, after] = (await series(lab, CPU, START, START + 1200)).data
      .filter((_, minute) => minute % 10 === 0)
      .map(({ value }) => value);
    expect(during).toBeGreaterThan(3 * before);
    expect(during).toBeGreaterThan(3 * after);
  });

  test('changes nothing that was already served, when injected or when deleted', async () => {
    const lab = await startTestLab();
    const snapshot = (end) =>
      Promise.all([
        lab.get('/log', between(end - 8, end)).then(({ data }) => data),
        exported(lab, '/traceextract', between(end - 8, end)),
        exported(lab, '/metricexport', { ...between(end - 2, end), step: 1 }),
      ]);
    const pods = ['cartservice-0', 'cartservice-1', 'cartservice-2'];
    const kill = { pods, fault_type: 'pod', selected_template: 'pod', schedule: '0 12 5 3 *' };

    lab.advance(3.9);
    const beforeInjection = await snapshot(START + 3);
    await lab.post('/chaosmesh/inject', faultForm(kill));
    lab.advance(40);
    const beforeDeletion = await snapshot(START + 43);
    await lab.post('/chaosmesh/delete', { name: 'busy-cart' });
    lab.advance(600);
    expect(await snapshot(START + 3)).toEqual(beforeInjection);
    expect(await snapshot(START + 43)).toEqual(beforeDeletion);
  });
});

describe('exports', () => {
  const range = between(START - 80, START - 60);

  test('logs are the live ones, in the platform layout, marked as simulated', async () => {
    const lab = await startTestLab();
    const files = await exported(lab, '/logextract', range);
    expect(files).toEqual({
      'log/log.csv': { stored: true, text: expect.stringMatching(/^,log_id,.*\n0,/) },
      'SIMULATED.txt': { stored: true, text: expect.stringContaining('Seed 1,') },
    });
    const rows = csvRows(files['log/log.csv']);
    expect(rows.length).toBeGreaterThan(1000);
    expect(rows.map((row) => [row[''], row.log_id, row.date, row.cmdb_id])).toEqual(
      (await lab.get('/log', range)).data.map(({ _id, _source }, index) => [
        String(index),
        _id,
        _source['@timestamp'],
        _source.kubernetes.pod.name,
      ]),
    );
    expect(rows.map((row) => Number(row.timestamp))).toEqual(
      rows.map((row) => secondsOf(row.date)),
    );
  });

  test('spans are the live ones', async () => {
    const lab = await startTestLab();
    const rows = csvRows((await exported(lab, '/traceextract', range))['trace/trace.csv']);
    const { data: traces } = await lab.get('/trace', range);
    expect(traces.map(({ trace_id }) => trace_id)).toEqual([
      ...new Set(rows.map(({ trace_id }) => trace_id)),
    ]);

    const { trace_id, timestamp, duration } = traces[Math.floor(traces.length / 2)];
    const { data: spans } = await lab.get('/traceid', { trace_id });
    expect(spans[0]).toMatchObject({ timestamp, duration, parent_span: '' });
    const asText = (span) => Object.entries(span).map(([key, value]) => [key, String(value)]);
    expect(rows.filter((row) => row.trace_id === trace_id)).toMatchObject(
      spans.map((span) => Object.fromEntries(asText(span))),
    );
  });

  test('gauges are the live ones, and counters give the live rates', async () => {
    const lab = await startTestLab();
    const files = await exported(lab, '/metricexport', {
      ...between(START - 300, START),
      step: 60,
    });
    const values = (name) =>
      csvRows(files[`metric/metric/container/kpi_${name}.csv`])
        .filter(({ cmdb_id }) => cmdb_id.endsWith('.cartservice-0'))
        .map(({ value }) => value);
    const threads = (await series(lab, 'container_threads', START - 300, START)).data;
    expect(values('container_threads')).toEqual(threads.map(({ value }) => value.toFixed(1)));
    const [{ value: rate }] = (await series(lab, CPU, START, START)).data;
    const [before, now] = values(CPU).slice(-2);
    expect(rate).toBeGreaterThan(0);
    expect(Math.abs((now - before) / 60 - rate)).toBeLessThan(0.001);
    expect(files).toHaveProperty(['metric/metric/istio/kpi_istio_requests_total.csv']);
  });

  test('ground truth is the history in parallel arrays', async () => {
    const lab = await startTestLab();
    const week = between(START - 7 * DAY, START);
    const files = await exported(lab, '/chaosmesh/groundtruthextract', week);
    const { ground_truth: rows } = (await lab.get('/chaosmesh/get', week)).data;
    const column = (name) => rows.map((row) => row[name]);
    expect(JSON.parse(files['groundtruth/groundtruth.json'].text)).toEqual({
      timestamp: column('timestamp'),
      service: column('service'),
      cmdb_id: column('cmdb_id_list'),
      failure_type: column('failure_type'),
      duration: column('duration'),
    });
  });

  test.each(['/logextract', '/traceextract', '/metricexport'])(
    'a whole day of %s streams beside other calls, and ends when the lab stops',
    async (path) => {
      const lab = await startTestLab();
      const query = { ...between(START - DAY, START), step: 1 };
      const response = await lab.open('GET', path, { query });
      expect(response.headers['content-type']).toBe('application/zip');
      const cutShort = once(response, 'error');
      await once(response, 'data');
      expect((await lab.get('/podlist')).code).toBe(0);
      await lab.close();
      await cutShort;
      expect(response.complete).toBe(false);
    },
  );
});
