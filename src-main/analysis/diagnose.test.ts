import { describeReason } from '@contract/evidence/evidenceTexts';
import { faultWindow } from '@contract/faults/faults';
import { describe, expect, test } from 'vitest';
import { T0 } from '../library/testing/exports';
import { storeOf, storeOfPaths } from '../library/testing/stores';
import { sharedFile } from '../testing/files';
import { analyse, diagnose } from './diagnose';
import { between, lasting, NAMES, shopRows } from './testing/shop';
import { inputFor } from './windows';

const SAMPLE = sharedFile('data/arena-sample.zip');
const WINDOW = between(300, 420);
const inWindow = (trouble) => lasting(300, 420, trouble);

async function diagnoseRows(rows, window = WINDOW, otherWindows = []) {
  return diagnose(await storeOf(rows), { window, otherWindows });
}
const diagnoseShop = (shop, ...windows) => diagnoseRows(shopRows(shop), ...windows);
const suspect = ({ suspects }, name) => suspects.find(({ service }) => service === name);
const changed = ({ suspects }) =>
  suspects.filter(({ score }) => score > 0).map(({ service }) => service);

describe('cause and victims', () => {
  test.each([
    [{ down: 'stock' }, 'stock', 'unanswered'],
    [{ failing: 'stock' }, 'stock', 'errors'],
    [{ slow: 'orders' }, 'orders', 'slow-inside'],
    [{ late: 'stock' }, 'stock', 'slow-answer'],
    [{ busy: 'ads' }, 'ads', 'metric-rose'],
    [{ skips: 'orders' }, 'orders', 'step-missing'],
  ])('%o points to %s by %s', async (trouble, service, kind) => {
    const { verdict, suspects } = await diagnoseShop({ troubleAt: inWindow(trouble) });
    expect(verdict).toBe('effect');
    expect(suspects[0]).toMatchObject({ service, victimOf: null });
    expect(suspects[0].reasons[0].kind).toBe(kind);
    expect(suspects[0].score).toBeGreaterThan(2 * suspects[1].score);
  });

  test('a silent cause ranks above the victim that logs every error', async () => {
    const diagnosis = await diagnoseShop({ troubleAt: inWindow({ down: 'stock' }) });
    expect(changed(diagnosis)).toEqual(['stock', 'gateway']);
    const { victimOf, reasons } = suspect(diagnosis, 'gateway');
    expect(victimOf).toBe('stock');
    expect(reasons[0]).toMatchObject({ kind: 'log-appeared', link: { to: 'logs', range: WINDOW } });
    expect(describeReason(reasons[0], 'en')).toMatch(/This probably follows from stock\.$/);
    expect(describeReason(diagnosis.suspects[0].reasons[0], 'en')).toBe(
      'It never served 60 of 60 calls from orders (usually 0%).',
    );
  });

  test('a caller that is short of CPU accounts for the late answers of its callee', async () => {
    const diagnosis = await diagnoseShop({ troubleAt: inWindow({ busy: 'orders' }) });
    expect(changed(diagnosis)).toEqual(['orders', 'stock']);
    expect(suspect(diagnosis, 'stock').victimOf).toBe('orders');
  });

  test('ids in the names of operations do not hide a slowdown', async () => {
    const { spans } = shopRows({ troubleAt: inWindow({ slow: 'stock' }) });
    const named = spans.map((span, index) => ({
      ...span,
      operation: `GET ${span.operation}/${1000 + index}`,
    }));
    const { suspects } = await diagnoseRows({ spans: named });
    expect(suspects[0].reasons[0]).toMatchObject({
      kind: 'slow-inside',
      operation: 'GET /stock/{id}',
    });
  });

  test('late answers from every callee point to the caller', async () => {
    const { spans } = shopRows({ troubleAt: inWindow({ busy: 'gateway' }) });
    expect(changed(await diagnoseRows({ spans }))).toEqual(['gateway']);
  });

  test('the one slow replica is named', async () => {
    const troubleAt = (second) => (second % 4 === 0 ? inWindow({ slow: 'stock' })(second) : {});
    const spans = shopRows({ troubleAt }).spans.map((span) => ({
      ...span,
      service: `${span.service}-${Number(span.trace.slice('trace-'.length)) % 4 === 0 ? 1 : 0}`,
    }));
    expect((await diagnoseRows({ spans })).suspects[0]).toMatchObject({
      service: 'stock',
      pod: 'stock-1',
      faultKind: 'slowdown',
    });
  });

  test('a missing step says less if it was often left out before', async () => {
    const scoreOf = async (troubleAt) => suspect(await diagnoseShop({ troubleAt }), 'orders').score;
    const skips = { skips: 'orders' };
    const optional = await scoreOf((second) => (second < 120 ? skips : inWindow(skips)(second)));
    expect(optional).toBeGreaterThan(0);
    expect(optional).toBeLessThan(0.7 * (await scoreOf(inWindow(skips))));
  });

  test('a store without spans accounts for the failed calls of its client', async () => {
    const { spans, metrics } = shopRows({ troubleAt: inWindow({ down: 'stock', busy: 'stock' }) });
    const untraced = spans.filter(({ service }) => service !== 'stock');
    const diagnosis = await diagnoseRows({ spans: untraced, metrics });
    expect(changed(diagnosis)).toEqual(['stock', 'orders']);
    expect(suspect(diagnosis, 'orders').victimOf).toBe('stock');
  });

  test('without spans in the window, latency metrics lead down the known calls', async () => {
    const latency = (role, usual, slow) =>
      Array.from({ length: 10 }, (_, minute) => ({
        time: T0 + 60 * minute,
        pod: `${role}-0`,
        name: 'latency_p90',
        value: minute === 6 || minute === 7 ? slow : usual,
      }));
    const diagnosis = await diagnoseRows({
      spans: shopRows({ periods: [[0, 120]] }).spans,
      metrics: [...latency('gateway', 12, 900), ...latency('stock', 10, 300)],
    });
    expect(diagnosis.verdict).toBe('effect');
    expect(changed(diagnosis)).toEqual(['stock', 'gateway']);
  });
});

describe('verdicts', () => {
  test('a calm window has no visible effect, and still lists every service', async () => {
    const diagnosis = await diagnoseShop({});
    expect(diagnosis).toMatchObject({
      verdict: 'no-effect',
      timeToEffect: null,
      timeToRecovery: null,
    });
    expect(diagnosis.suspects.map(({ service }) => service).sort()).toEqual(
      Object.values(NAMES).sort(),
    );
  });

  test('failures that are as frequent as ever are no effect', async () => {
    const troubleAt = (second) => (second % 14 === 0 ? { failing: 'stock' } : {});
    expect((await diagnoseShop({ troubleAt })).verdict).toBe('no-effect');
  });

  test('load that moves to an idle replica is no effect, unlike load beyond it', async () => {
    const cpu = (pod, usual, during) =>
      Array.from({ length: 10 }, (_, minute) => ({
        time: T0 + 60 * minute,
        pod,
        name: 'cpu_percent',
        value: minute === 6 || minute === 7 ? during : usual,
      }));
    const verdictAt = async (level) => {
      const metrics = [...cpu('ads-0', 9, 0), ...cpu('ads-1', 0, level), ...cpu('ads-2', 0, 0)];
      return (await diagnoseRows({ metrics })).verdict;
    };
    expect(await verdictAt(9)).toBe('no-effect');
    expect(await verdictAt(100)).toBe('effect');
  });

  test('a window without rows is not enough data, and has no suspects', async () => {
    expect(await diagnoseShop({}, between(3600, 3660))).toEqual({
      verdict: 'no-data',
      confidence: null,
      examined: {
        services: 0,
        spans: 0,
        logLines: 0,
        series: 0,
        lacks: ['traces', 'logs', 'metrics'],
      },
      suspects: [],
      timeToEffect: null,
      timeToRecovery: null,
    });
  });

  test('a window with nothing to compare it with is not enough data', async () => {
    const troubleAt = inWindow({ failing: 'stock' });
    const diagnosis = await diagnoseShop({ troubleAt, periods: [[300, 420]] });
    expect(diagnosis.verdict).toBe('no-data');
    expect(diagnosis.examined.lacks).toEqual(['baseline']);
    expect(diagnosis.suspects).toHaveLength(4);
    expect(changed(diagnosis)).toEqual([]);
  });
});

describe('a borrowed baseline', () => {
  // The minutes before the window are missing. The only other data is an hour later.
  const periods = [
    [300, 420],
    [3600, 3900],
  ];

  test('is found without counting the whole archive, where there is plenty nearby', async () => {
    const whole = await storeOf(shopRows({ periods: [periods[0], [3600, 5700]] }));
    const asked = [];
    const store = { all: (sql, ...rest) => (asked.push(sql), whole.all(sql, ...rest)) };
    const { observed } = await analyse({ store, window: WINDOW, otherWindows: [] });
    expect(observed.baseline.traces).toEqual([between(3600, 4800)]);
    const counts = asked.filter((sql) => sql.includes('sum(span_count)'));
    expect(counts.map((sql) => sql.includes('start_us >='))).toEqual([true, true]);
  });

  test.each([
    [{ slow: 'stock' }, 'stock'],
    [{ busy: 'ads' }, 'ads'],
  ])('shows %o though it holds an unlabelled fault of the same kind', async (trouble, service) => {
    const troubleAt = (second) => ({
      ...inWindow(trouble)(second),
      ...lasting(3600, 3660, trouble)(second),
    });
    const store = await storeOf(shopRows({ troubleAt, periods }));
    const { diagnosis, observed } = await analyse({ store, window: WINDOW, otherWindows: [] });
    expect(observed.baseline.traces[0].start).toBe(between(3600, 3660).start);
    expect(observed.baseline.metrics[0].start).toBe(between(3600, 3660).start);
    expect(diagnosis.verdict).toBe('effect');
    expect(changed(diagnosis)).toEqual([service]);
  });

  test('does not make a calm window look odd by its own outlier', async () => {
    const troubleAt = lasting(3600, 3660, { busy: 'ads', slow: 'orders', down: 'stock' });
    expect((await diagnoseShop({ troubleAt, periods })).verdict).toBe('no-effect');
  });

  test('stands in for a short lead-in, in which the fault may have begun', async () => {
    const troubleAt = lasting(260, 420, { slow: 'stock' });
    const diagnosis = await diagnoseShop({ troubleAt, periods: [[260, 420], periods[1]] });
    expect(diagnosis.suspects[0].reasons[0].before).toEqual({ hits: 0, of: 150 });
  });

  test("leaves out another fault's window", async () => {
    const troubleAt = (second) => (second < 3780 ? { slow: 'stock' } : {});
    const store = await storeOf(shopRows({ troubleAt, periods }));
    const given = (otherWindows) => diagnose(store, { window: WINDOW, otherWindows });
    expect((await given([])).verdict).toBe('no-effect');
    expect(changed(await given([between(3600, 3780)]))).toEqual(['stock']);
  });
});

describe('first effect and recovery', () => {
  test.each([
    ['starts late and lingers', 330, 460, 30_000, 38_000],
    ['is over before the window is', 300, 380, 0, 0],
    ['lasts to the end of the data', 310, 600, 10_000, null],
  ])('of a fault that %s', async (_, from, to, timeToEffect, timeToRecovery) => {
    const diagnosis = await diagnoseShop({ troubleAt: lasting(from, to, { down: 'stock' }) });
    // A failed call starts a few milliseconds into its request.
    const rounded = (time) => time && Math.round(time / 1000) * 1000;
    expect(rounded(diagnosis.timeToEffect)).toBe(timeToEffect);
    expect(rounded(diagnosis.timeToRecovery)).toBe(timeToRecovery);
  });

  test('a hole in the data is no recovery', async () => {
    const periods = [
      [0, 420],
      [660, 720],
    ];
    const diagnosis = await diagnoseShop({ troubleAt: inWindow({ down: 'stock' }), periods });
    expect(diagnosis).toMatchObject({ verdict: 'effect', timeToRecovery: null });
  });
});

describe('independence', () => {
  const troubleAt = (second) =>
    inWindow({ failing: 'stock', ...(second % 4 === 0 && { slow: 'ads' }) })(second);

  test('a false label changes nothing', async () => {
    const rows = shopRows({ troubleAt });
    const faults = [{ time: T0 + 300, duration: 120, pod: 'orders-0', type: 'cpu' }];
    const store = await storeOf({ ...rows, faults });
    const labelled = await diagnose(store, inputFor(WINDOW, store.summary.faults));
    expect(store.summary.faults).toMatchObject([{ service: 'orders' }]);
    expect(labelled).toEqual(await diagnoseRows(rows));
  });

  test('other names, in another order, give the same ranking', async () => {
    const names = { gateway: 'cartservice', orders: 'alpha', stock: 'frontend', ads: 'zulu' };
    const scores = ({ suspects }, rename) =>
      suspects.map(({ service, score, victimOf }) => [rename(service), score, rename(victimOf)]);
    const original = await diagnoseShop({ troubleAt });
    expect(changed(original)).toHaveLength(3);
    expect(scores(await diagnoseShop({ troubleAt, names }), (name) => name)).toEqual(
      scores(original, (role) => role && names[role]),
    );
  });
});

test('failures by a status label, and a target that is down, are effects', async () => {
  const steady = (time) => time;
  const failing = (time) => Math.max(0, time - 300);
  const series = {
    'requests_total{pod="pay-0",code="200"}': (time) => Math.min(time, 300),
    'requests_total{pod="pay-0",code="500"}': failing,
    'requests_total{pod="new-0",code="200"}': steady,
    'requests_total{pod="new-0",code="503"}': (time) => failing(time) || undefined,
    'requests_total{pod="rare-0",code="200"}': (time) => 1000 * time,
    'requests_total{pod="rare-0",code="500"}': failing,
    'requests_total{pod="web-0",code="200"}': steady,
    'requests_total{pod="web-0",code="404"}': failing,
    'handled_total{pod="rpc-0",grpc_code="OK"}': steady,
    'handled_total{pod="rpc-0",grpc_code="Unavailable"}': failing,
    'up{pod="gone-0"}': (time) => Number(time <= 300),
    'up{pod="back-0"}': (time) => Number(time > 300),
  };
  const lines = Object.entries(series).flatMap(([name, valueAt]) =>
    Array.from({ length: 29 }, (_, step) => 15 * step).flatMap((time) =>
      valueAt(time) === undefined ? [] : `${name} ${valueAt(time)} ${T0 + time}`,
    ),
  );
  const { verdict, suspects } = await diagnoseRows({
    files: { 'dump.prom': `${lines.join('\n')}\n# EOF\n` },
  });
  expect(verdict).toBe('effect');
  const visible = suspects.filter(({ reasons }) => reasons[0]?.strength >= 0.3);
  expect(visible.map(({ service }) => service).sort()).toEqual(['gone', 'new', 'pay', 'rpc']);
});

test('a diagnosis can be cancelled', async () => {
  const store = await storeOf(shopRows({ periods: [[0, 10]] }));
  await expect(
    diagnose(store, { window: WINDOW, otherWindows: [] }, { signal: AbortSignal.abort() }),
  ).rejects.toMatchObject({ code: 'cancelled' });
});

test.skipIf(!SAMPLE)(
  'the real sample gives cartservice, though frontend logs the errors',
  async () => {
    const store = await storeOfPaths([SAMPLE]);
    const { faults } = store.summary;
    const window = faultWindow(faults[0]);
    const diagnosis = await diagnose(store, inputFor(window, faults));
    expect(diagnosis.verdict).toBe('effect');
    expect(diagnosis.suspects[0].service).toBe('cartservice');
    const frontend = suspect(diagnosis, 'frontend');
    expect(frontend.victimOf).toBe('cartservice');
    expect(frontend.reasons.map(({ kind }) => kind)).toContain('log-appeared');
  },
);
