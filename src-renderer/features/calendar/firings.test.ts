import { DAY, HOUR, MINUTE } from '@contract/time';
import { expect, test } from 'vitest';
import { evidenceLinks } from './evidence';
import { follow, lastExpected, nextExpected, reconcile } from './firings';

const DUE = Date.parse('2025-03-01T10:00Z');
const RANGE = { start: DUE - 10 * HOUR, end: DUE + 14 * HOUR };
const saved = {
  name: 'cart',
  template: 'cpu',
  repeat: 'daily',
  schedule: '0 10 * * *',
  duration: '5m',
  app: 'cartservice',
  pods: ['cartservice-0'],
  createdAt: DUE - HOUR,
  fireTime: null,
};
const row = {
  start: DUE + 50_000,
  duration: 300,
  type: 'cpu',
  service: 'cartservice',
  pods: ['cartservice-0'],
};
const plan = { ...row, start: DUE, name: 'cart' };

function states(now, records) {
  const firings = reconcile(
    { history: [], planned: [plan], saved: [saved], ...records },
    RANGE,
    now,
  );
  return firings.map((firing) => `${firing.state} ${firing.saved?.name ?? 'record'}`);
}

test('a firing is one card from its plan to its end, though AIOpsArena starts it late', () => {
  expect(states(DUE - 1)).toEqual(['scheduled cart']);
  expect(states(DUE + MINUTE)).toEqual(['due cart']);
  expect(states(DUE - 1, { history: [row] })).toEqual(['active cart']);
  expect(states(DUE + 5 * MINUTE, { history: [row] })).toEqual(['active cart']);
  expect(states(DUE + 6 * MINUTE, { history: [row] })).toEqual(['ended cart']);
});

test('a firing that a lab did not inject says why, and no other firing does', () => {
  const ending = (result, changes) => ({
    outcomes: [{ name: 'cart', dueAt: DUE, observed: null, result, ...changes }],
  });
  for (const result of ['missed', 'refused', 'failed', 'stopped']) {
    expect(states(DUE + 1000, ending(result))).toEqual([`${result} cart`]);
  }
  const others = [{ name: 'mail' }, { dueAt: DUE - DAY }, { result: 'recovered' }];
  for (const other of others) {
    expect(states(DUE + HOUR, ending('missed', other))).toEqual(['unconfirmed cart']);
  }
});

test('an open firing is followed to its late start', () => {
  const later = reconcile({ history: [row], planned: [], saved: [saved] }, RANGE, DUE + MINUTE);
  expect(follow({ ...plan, state: 'scheduled' }, later)).toMatchObject({
    state: 'active',
    start: row.start,
  });
});

test.each([
  { type: 'memory' },
  { pods: ['cartservice-1'] },
  { start: DUE + 3 * MINUTE },
  { name: 'other' },
])('a row that differs by %o confirms nothing', (difference) => {
  expect(states(DUE + HOUR, { history: [{ ...row, ...difference }] })).toEqual([
    'unconfirmed cart',
    'ended record',
  ]);
});

test('nothing was due before a fault was saved, even under a reused name', () => {
  const records = { saved: [{ ...saved, createdAt: DUE + HOUR }], history: [plan] };
  expect(states(DUE + 2 * HOUR, records)).toEqual(['ended record']);
});

test('a one-off comes again next year, unless the server knows its year', () => {
  const once = { ...saved, repeat: 'once', schedule: '0 10 1 3 *', createdAt: DUE + 20_000 };
  expect(lastExpected(once, DUE + DAY).start).toBe(DUE);
  expect(nextExpected(once, DUE + DAY).start).toBe(DUE + 365 * DAY);
  expect(nextExpected({ ...once, fireTime: DUE }, DUE + DAY)).toBeUndefined();
  expect(lastExpected({ ...once, fireTime: DUE }, DUE + 400 * DAY).start).toBe(DUE);
});

test('evidence starts before the fault, and on a live source keeps to now and to 15 minutes', () => {
  const long = { ...plan, duration: 3600 };
  const link = (minutes) =>
    `/dataMonitor/error/log?from=${DUE - 2 * MINUTE}&to=${DUE + minutes * MINUTE}&service=cartservice`;
  expect(evidenceLinks(long, null).logs).toBe(link(62));
  expect(evidenceLinks(long, DUE + DAY).logs).toBe(link(13));
  expect(evidenceLinks(long, DUE + MINUTE).logs).toBe(link(1));
});
