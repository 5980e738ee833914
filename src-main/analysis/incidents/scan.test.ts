import { describeScan } from '@contract/evidence/incidents';
import { describe, expect, test } from 'vitest';
import { stream } from '../../backends/simulated/random';
import { T0 } from '../../library/testing/exports';
import { storeOf, storeOfPaths } from '../../library/testing/stores';
import { sharedFile } from '../../testing/files';
import { between, lasting, shopRows } from '../testing/shop';
import { matchFaults, measureScan } from './accuracy';
import { inputAmong } from './input';
import { scan } from './scan';
import { signsOf } from './signs';
import { incidentsOf } from './windows';

const secondsOf = ({ window }) => [window.start / 1000 - T0, window.end / 1000 - T0];
const scanRows = async (rows) => scan(await storeOf(rows));
/** Each `[from, to]` in seconds, give or take `slack`. */
function expectWindows({ incidents }, windows, slack) {
  const near = (found, wanted) => (Math.abs(found - wanted) <= slack ? wanted : found);
  expect(
    incidents.map((one, index) => secondsOf(one).map((at, end) => near(at, windows[index]?.[end]))),
  ).toEqual(windows);
}

/** Readings of one series over `[from, to]` periods, with 5% of noise. */
function series(step, periods, valueAt, about = {}) {
  const random = stream(step);
  return periods.flatMap(([from, to]) =>
    Array.from({ length: (to - from) / step }, (_, index) => {
      const second = from + (index + 1) * step;
      const value = valueAt(second) * (about.name ? 1 : 1 + 0.05 * random());
      return { time: T0 + second, pod: 'cart-0', name: 'zorp', value, ...about };
    }),
  );
}
const during = (from, to, value, usual) => (second) =>
  second > from && second <= to ? value : usual;

test.each([
  ['a crash loop is an incident', [1800, 1830, 1890, 2010], [[1785, 2010]]],
  ['restarts far apart are none', [1000, 2000, 3000], []],
])('%s', async (_, restarts, windows) => {
  const count = (second) => restarts.filter((time) => time <= second).length;
  const metrics = series(15, [[0, 3600]], count, { name: 'container_restarts_total' });
  expectWindows(await scanRows({ metrics }), windows, 0);
});

describe('metrics of any name', () => {
  test.each([
    [1, 600, [240, 420]],
    [60, 600, [240, 420]],
    [300, 18_000, [9000, 9900]],
  ])('in steps of %i s', async (step, length, fault) => {
    const found = await scanRows({
      metrics: series(step, [[0, length]], during(...fault, 50, 10)),
    });
    expectWindows(found, [fault], Math.max(15, step / 2));
    expect(found.incidents[0].isOngoing).toBe(false);
  });

  test('trouble that fills most of a file, and lasts to its end', async () => {
    const found = await scanRows({ metrics: series(15, [[0, 1500]], during(300, 1500, 1, 10)) });
    expectWindows(found, [[300, 1500]], 15);
    expect(found.incidents[0].isOngoing).toBe(true);
  });

  test('stretches recorded apart have their own levels, and a hole is no incident', async () => {
    const valueAt = (second) => (second < 9000 ? 10 : during(10_300, 10_500, 400, 90)(second));
    const periods = [
      [0, 600],
      [900, 1500],
      [10_000, 10_600],
    ];
    expectWindows(
      await scanRows({ metrics: series(10, periods, valueAt) }),
      [[10_300, 10_500]],
      15,
    );
  });

  test('a lasting change hides no later incident, and its undoing is none', async () => {
    const valueAt = (second) => during(6000, 6300, 900, during(1800, 9000, 50, 10)(second))(second);
    const found = await scanRows({ metrics: series(60, [[0, 12_000]], valueAt) });
    expectWindows(
      found,
      [
        [1800, 9000],
        [6000, 6300],
      ],
      0,
    );
    const [long, short] = found.incidents.map(({ window }) => window);
    expect(inputAmong(short, found).otherWindows).toEqual([short]);
    expect(inputAmong(long, found).otherWindows).toEqual([long, short]);
  });

  test('a success rate that falls by 3%', async () => {
    const metrics = series(30, [[0, 1200]], during(600, 900, 0.97, 1), { name: 'ok' });
    expectWindows(await scanRows({ metrics }), [[600, 900]], 0);
  });

  test('a counter is read as a rate, through a reset, and one that appears was 0', async () => {
    const counter = (status, from, valueAt) =>
      series(15, [[from, 1200]], valueAt, { name: `calls_total{status="${status}"}` });
    const steady = counter(200, 0, (second) => 10 * (second % 500));
    expect((await scanRows({ metrics: steady })).incidents).toEqual([]);
    const born = counter(500, 600, (second) => Math.min(second, 900) - 600);
    expectWindows(await scanRows({ metrics: [...steady, ...born] }), [[600, 900]], 15);
  });
});

test('among 3,000 noisy series, only the service at fault is an incident', () => {
  const random = stream(1);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const times = Array.from({ length: 120 }, (_, index) => (T0 + 60 * (index + 1)) * 1000);
  const shapes = [
    () => 100 + 10 * normal(),
    () => Math.exp(normal()),
    (last = 1000) => last + 10 * normal(),
    () => Number(random() < 0.03),
  ];
  const signs = Array.from({ length: 3000 }, (_, index) => {
    let last;
    const noise = times.map(() => (last = shapes[index % shapes.length](last)));
    const values = noise.map((value, at) =>
      index < 12 && at >= 70 && at < 75 ? 8 * value : value,
    );
    return signsOf({ owner: `service ${Math.floor(index / 20)}`, kind: 'metric', times, values });
  }).flat();
  const extent = { tracks: 3000, moment: 60_000, moments: 120, end: times.at(-1) };
  expectWindows({ incidents: incidentsOf(signs, extent) }, [[4200, 4500]], 60);
});

describe('ten minutes of a shop', () => {
  test.each([
    ['spans', { failing: 'stock' }],
    ['spans', { slow: 'stock' }],
    ['spans', { down: 'ads' }],
    ['logs', { failing: 'stock' }],
  ])('a minute of trouble in %s alone: %o', async (signal, trouble) => {
    const rows = shopRows({ troubleAt: lasting(300, 360, trouble) });
    expectWindows(await scanRows({ [signal]: rows[signal] }), [[300, 360]], 15);
  });

  test('calls that nobody serves, though none is marked as failed', async () => {
    const isLost = ({ id, time }) =>
      id === 'ads' && Math.abs(time / 1e6 - T0 - 360) < 60 && time % 8e6 < 4e6;
    const spans = shopRows().spans.filter((span) => !isLost(span));
    expectWindows(await scanRows({ spans }), [[300, 420]], 15);
  });

  test('errors with which the data opens', async () => {
    const { spans } = shopRows({ troubleAt: lasting(0, 120, { failing: 'stock' }) });
    expectWindows(await scanRows({ spans }), [[0, 120]], 15);
  });

  test('calm is called so only with what was scanned', async () => {
    const rows = shopRows();
    expect(describeScan(await scanRows({ ...rows, logs: rows.logs.slice(0, 20) }), 'en')).toBe(
      'No incident stands out. Trouble that lasts throughout would look normal. Scanned metrics in steps of 15 s and traces in steps of 15 s. The logs are too few to judge.',
    );
  });
});

test.each([
  ['two minutes', shopRows({ periods: [[0, 120]] })],
  ['six readings', { metrics: series(300, [[0, 1800]], () => 1) }],
  [
    'a line an hour',
    { logs: Array.from({ length: 99 }, (_, hour) => ({ time: T0 + 3600 * hour })) },
  ],
])('%s are too little data', async (_name, rows) => {
  expect(describeScan(await scanRows(rows), 'en')).toMatch(/^Too little data/);
});

test('a scan can be cancelled', async () => {
  const cancel = new AbortController();
  const onProgress = ({ done }) => done === 1 && cancel.abort();
  await expect(
    scan(await storeOf(shopRows()), { signal: cancel.signal, onProgress }),
  ).rejects.toMatchObject({ code: 'cancelled' });
});

test('an endless alarm matches no fault, and one window only one', () => {
  const faults = [1000, 1070].map((second) => ({ start: (T0 + second) * 1000, duration: 60 }));
  expect(matchFaults(faults, [between(0, 9000)]).size).toBe(0);
  expect([...matchFaults(faults, [between(990, 1130)]).values()]).toEqual([faults[0]]);
});

for (const [name, least] of [
  ['arena-sample', { found: 1, top1: 1 }],
  ['faults-sock-shop', { found: 25, top1: 24 }],
]) {
  const path = sharedFile(`data/${name}.zip`);
  test.skipIf(!path)(`the real faults of ${name} are found and placed`, async () => {
    const { found, incidents, top1 } = await measureScan(await storeOfPaths([path]), {});
    expect(found).toBe(least.found);
    expect(incidents).toBe(found);
    expect(top1).toBeGreaterThanOrEqual(least.top1);
  });
}

test('dense spans show outages of 20 s that come every minute, each by itself', async () => {
  const outages = [200, 260, 320, 380].map((from) => [from, from + 20]);
  const spans = Array.from({ length: 6000 }, (_, index) => ({
    time: (T0 + index / 10) * 1e6,
    trace: `t${index}`,
    status: outages.some(([from, to]) => index >= from * 10 && index < to * 10) ? 500 : 0,
  }));
  expectWindows(await scanRows({ spans }), outages, 0);
});
