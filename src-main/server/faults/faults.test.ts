import { PLATFORM_TEMPLATES, TEMPLATES } from '@contract/faults/faults';
import { faultSchemaFor } from '@contract/faults/faultSchemaFor';
import { serviceOf } from '@contract/telemetry/serviceName';
import { describe, expect, test } from 'vitest';
import { between, faultForm, START, startTestLab } from '../testing/lab';
import { SHOP_INVENTORY } from '../../backends/simulated/inventory';
import { seededHistory } from '../../backends/simulated/seededHistory';

const DAY = 86_400;
const FIVE_PAST = START + 270;

const rows = async (lab, path, start, end) =>
  (await lab.get(`/chaosmesh/${path}`, between(start, end))).data.ground_truth;
const history = (lab) => rows(lab, 'get', START, START + 800 * DAY);
const plan = (lab, days) => rows(lab, 'getfuture', START, START + days * DAY);
const times = (list) => list.map(({ timestamp }) => timestamp);
const inject = async (lab, changes) =>
  (await lab.post('/chaosmesh/inject', faultForm(changes))).message;

describe('a one-off fault', () => {
  test('moves from plan to history at its second, and never fires again', async () => {
    const lab = await startTestLab();
    await inject(lab, { app: 'redis-cart', pods: ['redis-cart-1'] });
    const row = {
      timestamp: FIVE_PAST,
      name: 'busy-cart',
      service: 'redis-cart',
      cmdb_id_list: 'redis-cart-1',
      duration: 300,
    };
    lab.advance(269);
    expect(await plan(lab, 700)).toEqual([{ ...row, failure_type: 'stress' }]);
    expect(await history(lab)).toEqual([]);
    lab.advance(1);
    expect(await plan(lab, 700)).toEqual([]);
    expect(await history(lab)).toEqual([{ ...row, failure_type: 'cpu' }]);
    lab.advance(400 * DAY);
    expect(await history(lab)).toHaveLength(1);
    expect((await lab.get('/chaosmesh/fetch')).data).toMatchObject([
      { name: 'busy-cart', create_time: START, fire_time: FIVE_PAST },
    ]);
  });

  test('starts at once when set for the minute now running', async () => {
    const lab = await startTestLab();
    lab.advance(0.25);
    await inject(lab, { schedule: '0 12 5 3 *' });
    expect(await history(lab)).toMatchObject([{ timestamp: START + 1, duration: 300 }]);
    expect(await plan(lab, 700)).toEqual([]);
  });

  test.each([
    ['59 11 5 3 *', Date.UTC(2026, 2, 5, 11, 59)],
    ['0 0 29 2 *', Date.UTC(2028, 1, 29)],
  ])('set for "%s" waits for the next such date', async (schedule, time) => {
    const lab = await startTestLab();
    await inject(lab, { schedule });
    expect((await lab.get('/chaosmesh/fetch')).data[0].fire_time).toBe(time / 1000);
  });
});

describe('a repeating fault', () => {
  test.each([
    ['5 12 * * *', FIVE_PAST, DAY, 15],
    ['0 12 * * *', START - 30 + DAY, DAY, 15],
    ['0 23 * * 0', Date.UTC(2025, 2, 9, 23) / 1000, 7 * DAY, 2],
  ])('"%s" fires as planned, also while the lab is off', async (schedule, first, period, count) => {
    const lab = await startTestLab();
    await inject(lab, { schedule, inject_type: 'schedule' });
    const expected = Array.from({ length: count }, (_, index) => first + index * period);
    expect(times(await plan(lab, 15))).toEqual(expected);
    expect((await lab.get('/chaosmesh/fetch')).data[0]).not.toHaveProperty('fire_time');
    lab.advance(5 * DAY);
    await lab.close();

    const later = await startTestLab({ dataDir: lab.dataDir, at: START + 15 * DAY });
    expect(times(await history(later))).toEqual(expected);
    expect(times(await plan(later, 22))[0]).toBe(first + count * period);
  });
});

describe('deleting', () => {
  test('an active fault shortens it, keeps its history and frees its name', async () => {
    const lab = await startTestLab();
    await inject(lab, { duration: '10m', schedule: '5 12 * * *', inject_type: 'schedule' });
    lab.advance(270 + DAY + 120);
    const { data } = await lab.post('/chaosmesh/delete', { name: 'busy-cart' });
    expect(data).toEqual({ message: null });
    lab.advance(3 * DAY);
    expect((await history(lab)).map(({ duration }) => duration)).toEqual([600, 120]);
    expect((await lab.get('/chaosmesh/fetch')).data).toEqual([]);
    expect(await inject(lab)).toBe('success');
  });

  test.each(['5 12 5 3 *', '0 12 5 3 *'])(
    'a fault for "%s" before it has acted leaves no history',
    async (schedule) => {
      const lab = await startTestLab();
      await inject(lab, { schedule });
      await lab.post('/chaosmesh/delete', { name: 'busy-cart' });
      lab.advance(DAY);
      expect(await history(lab)).toEqual([]);
    },
  );

  test('an unknown name is a failure', async () => {
    const lab = await startTestLab();
    expect(await lab.post('/chaosmesh/delete', { name: 'seeded-cpu-1' })).toMatchObject({
      status: 500,
      message: 'Delete fault failed:No saved fault has this name.',
    });
  });
});

describe('the form', () => {
  const network = { fault_type: 'network', correlation: 10, targetapp: 'redis-cart' };

  test('HTTP faults and faults timed in ms reach the history', async () => {
    const lab = await startTestLab();
    await inject(lab, { fault_type: 'http', selected_template: 'http-abort', duration: '1500ms' });
    lab.advance(600);
    expect(await history(lab)).toMatchObject([{ failure_type: 'http-abort', duration: 1.5 }]);
  });

  test('one target pod may be sent as a string', async () => {
    const lab = await startTestLab();
    const loss = { selected_template: 'network-loss', loss: 30, targetpods: 'redis-cart-0' };
    await inject(lab, { ...network, ...loss });
    expect((await lab.get('/chaosmesh/fetch')).data[0].spec).toMatchObject({
      targetpods: ['redis-cart-0'],
      loss: 30,
      workers: 0,
      latency: '',
      port: 7070,
    });
  });

  test('a bad fault is named and not saved', async () => {
    const lab = await startTestLab();
    await inject(lab, { name: 'taken' });
    for (const [changes, reason] of [
      [{ name: 'taken' }, '已经存在该故障!'],
      [{ name: 'Two Words' }, 'name must be a-z, 0-9 and inner hyphens.'],
      [{ duration: '1.5s' }, 'duration must be a whole number of ms, s, m or h.'],
      [{ duration: '337h' }, 'duration must be at most 14 days.'],
      [{ schedule: '0 0 31 2 *' }, 'schedule must be "M H D Mo *"'],
      [{ pods: [] }, 'pods must not be empty.'],
      [{ pods: ['frontend-0'] }, 'pods must be distinct pods of the app.'],
      [{ load: 101 }, 'load must be at most 100.'],
      [{ workers: '' }, 'workers must be a number.'],
      [{ workers: undefined }, 'workers is missing.'],
      [{ selected_template: 'disk' }, 'selected_template must be one of http-delay,'],
      [{ fault_type: 'pod' }, 'fault_type must be stress for this template.'],
      [{ inject_type: 'schedule' }, 'inject_type must be experiment for this schedule.'],
      [
        { ...network, selected_template: 'network-loss', loss: 5, targetpods: 'frontend-0' },
        'targetpods must be distinct pods of the target app.',
      ],
    ]) {
      expect(await inject(lab, changes)).toContain(`Inject fault failed:${reason}`);
    }
    expect((await lab.get('/chaosmesh/fetch')).data).toHaveLength(1);
  });
});

test('history leaves out the end of a range, and the plan its start', async () => {
  const lab = await startTestLab();
  await inject(lab);
  const counts = async (path) => [
    (await rows(lab, path, FIVE_PAST - 1, FIVE_PAST)).length,
    (await rows(lab, path, FIVE_PAST, FIVE_PAST + 1)).length,
  ];
  expect(await counts('getfuture')).toEqual([1, 0]);
  lab.advance(600);
  expect(await counts('get')).toEqual([0, 1]);
  expect((await lab.get('/chaosmesh/getfuture', between(START, START + 900 * DAY))).message).toBe(
    'Fetch fault injection plan failed:The plan reaches at most 800 days ahead.',
  );
});

describe('the seeded past', () => {
  test('has three faults of every type in each week, as history only', async () => {
    const lab = await startTestLab();
    for (const start of [START - 14 * DAY, START - 7 * DAY]) {
      const week = await rows(lab, 'get', start, start + 7 * DAY);
      for (const { type } of PLATFORM_TEMPLATES.map((template) => TEMPLATES[template])) {
        const starts = times(week.filter(({ failure_type }) => failure_type === type));
        expect(new Set(starts).size, type).toBe(3);
      }
    }
    expect((await lab.get('/chaosmesh/fetch')).data).toEqual([]);
  });

  test('for any seed holds valid faults, apart, and none in the last half hour', () => {
    const now = START * 1000;
    for (let seed = 0; seed < 100; seed += 1) {
      const firings = seededHistory(seed, now);
      expect(firings[0].start).toBeGreaterThanOrEqual(now - 14 * DAY * 1000);
      firings.forEach((firing, index) => {
        const next = firings[index + 1]?.start ?? now;
        expect(next - firing.end).toBeGreaterThanOrEqual(30 * 60_000);
        const rest = { app: serviceOf(firing.pods[0]), duration: '1m', schedule: '0 0 * * *' };
        expect(
          faultSchemaFor(SHOP_INVENTORY).safeParse({ ...firing, ...rest }).error,
        ).toBeUndefined();
      });
    }
  });
});
