import { expect, test } from 'vitest';
import { injectBody } from '.';
import { answering, failure, RANGE, unmodified } from './testing/clients';
import { ok, refusal } from './testing/fakeServer';
import { START } from './testing/unmodifiedServer';

const network = { correlation: 25, targetapp: 'redis-cart', targetpods: ['redis-cart-1'] };
const EFFECTS = [
  { template: 'http-delay', delay: '300ms' },
  { template: 'http-abort' },
  { template: 'network-delay', latency: '1s', jitter: '0ms', ...network },
  { template: 'network-loss', loss: 40, ...network },
  { template: 'cpu', workers: 2, load: 70 },
  { template: 'memory', workers: 1, size: '256MB' },
  { template: 'pod' },
];
const fault = (change = {}) => ({
  name: 'pay-test',
  app: 'paymentservice',
  pods: ['paymentservice-2'],
  duration: '90s',
  schedule: '5 8 * * 0',
  effect: { template: 'pod' },
  ...change,
});
const row = (change) => ({ timestamp: START, duration: 90, failure_type: 'cpu', ...change });

test.each(EFFECTS)('a $template fault reads back as it was sent, until removed', async (effect) => {
  const { faults } = await unmodified();
  await faults.inject(fault({ effect }));
  expect(await faults.saved()).toMatchObject([
    { template: effect.template, repeat: 'weekly', definition: fault({ effect }) },
  ]);
  await expect(faults.inject(fault())).rejects.toMatchObject(failure('fault-name-taken'));
  await faults.remove('pay-test');
  expect(await faults.saved()).toEqual([]);
});

test('the body has no unused field, and a single loss target is a plain name', () => {
  expect(injectBody(fault({ schedule: '5 8 1 3 *', effect: EFFECTS[3] }))).toStrictEqual({
    data: {
      name: 'pay-test',
      app: 'paymentservice',
      pods: ['paymentservice-2'],
      duration: '90s',
      schedule: '5 8 1 3 *',
      inject_type: 'experiment',
      fault_type: 'network',
      selected_template: 'network-loss',
      historyLimit: '1000',
      loss: 40,
      correlation: 25,
      targetapp: 'redis-cart',
      targetpods: 'redis-cart-1',
    },
  });
});

test.each([
  { duration: '1.5s' },
  { schedule: 'soon' },
  { pods: [] },
  { name: 'a; b' },
  { app: 'other' },
  { pods: ['frontend-0'] },
])('a fault with %o is never sent', async (change) => {
  const { faults, requests } = await unmodified();
  await expect(faults.inject(fault(change))).rejects.toMatchObject(failure('invalid-input'));
  expect(requests).toEqual([]);
});

test('history joins pods, repairs the service and keeps names and fractions', async () => {
  const rows = [
    row({ cmdb_id_list: 'frontend-0', timestamp: START + 5, name: 'blip', duration: 0.5 }),
    row({ cmdb_id_list: 'redis-cart-1', service: 'redis' }),
    row({ cmdb_id_list: 'redis-cart-0', service: 'redis' }),
  ];
  const { faults } = await answering(ok({ ground_truth: rows }));
  expect(await faults.history(RANGE)).toMatchObject([
    { start: RANGE.start, service: 'redis-cart', pods: ['redis-cart-0', 'redis-cart-1'] },
    { start: RANGE.start + 5000, name: 'blip', duration: 0.5 },
  ]);
});

test('planned faults get their true type, and only the future is asked for', async () => {
  const rows = ['pay-test', 'just-deleted'].map((name) =>
    row({ name, cmdb_id_list: 'paymentservice-2', failure_type: 'stress' }),
  );
  const { faults, requests } = await unmodified({
    routes: { 'GET /chaosmesh/getfuture': () => ok({ ground_truth: rows }) },
  });
  await faults.inject(fault({ effect: EFFECTS[5] }));
  const planned = await faults.planned(RANGE, RANGE.start - 60_000);
  expect(planned.map(({ type }) => type)).toEqual(['memory', 'stress']);
  await faults.planned(RANGE, RANGE.start + 10_900);
  expect(await faults.planned(RANGE, RANGE.end)).toEqual([]);
  const asked = requests.filter(({ path }) => path.endsWith('getfuture'));
  expect(asked.map(({ query }) => query.start_time - START)).toEqual([-1, 10]);
});

test('bad saved faults are listed, and blamed when they break the plan', async () => {
  const item = (name, change, spec) => ({
    ...{ name, type: 'pod', schedule: '5 8 1 3 *', create_time: START, ...change },
    spec: { app: 'frontend', pods: ['frontend-0'], duration: '5m', ...spec },
  });
  const targets = { ...network, targetpods: [['redis-cart-0', 'redis-cart-1']], loss: 5 };
  const saved = [
    item('nested', { type: 'network', fire_time: START + 300 }, targets),
    item('fraction', {}, { duration: '1.5s' }),
    item('cron', { schedule: 'soon' }),
    { name: 'bare', type: 'io', spec: null },
  ];
  const { faults } = await answering(({ path }) =>
    path.endsWith('fetch') ? ok(saved) : refusal("Fetch fault injection plan failed:'.'"),
  );
  expect(await faults.saved()).toMatchObject([
    { fireTime: RANGE.end, definition: { effect: { targetpods: targets.targetpods[0] } } },
    { template: 'pod', repeat: 'once', duration: '1.5s', definition: null, raw: saved[1] },
    { repeat: null, definition: null },
    { name: 'bare', template: null, createdAt: null, pods: [], definition: null },
  ]);
  await expect(faults.planned(RANGE, 0)).rejects.toMatchObject(
    failure('fault-plan-broken', { names: 'fraction, cron, bare' }),
  );
});

const inventoryOf = async (answer) => (await answering(answer)).faults.inventory();

test("AIOpsArena's inventory is made of the pods that it lists", async () => {
  const pods = [
    'frontend-0',
    'ts-order-5d8f7c9b64-x2k7q',
    'ts-order-5d8f7c9b64-b4n9z',
    'ts-auth-0',
  ];
  const { services, calls, templates } = await inventoryOf(ok(pods));
  expect(services).toEqual([
    { name: 'frontend', pods: ['frontend-0'], port: 8080, misaimedPort: 18080, speaksHttp: true },
    { name: 'ts-auth', pods: ['ts-auth-0'], speaksHttp: false },
    { name: 'ts-order', pods: [pods[2], pods[1]], speaksHttp: false },
  ]);
  expect([calls, templates]).toEqual([[], EFFECTS.map(({ template }) => template)]);

  const { faults } = await unmodified();
  const own = fault({ app: 'ts-order', pods: [pods[1]] });
  await faults.inject(own);
  expect(await faults.saved()).toMatchObject([{ definition: own }]);
});

test.each([
  ['a part of the shop', ok(['frontend-1', 'emailservice-0', 'adservice-0']), 7],
  ['nothing', ok([]), 9],
  ['a refusal', refusal('no cluster'), 9],
])('where it lists %s, the rest of the shop is marked as assumed', async (_, answer, assumed) => {
  const { services, calls } = await inventoryOf(answer);
  expect(services.filter(({ isAssumed }) => isAssumed)).toHaveLength(assumed);
  expect(services.map(({ name }) => name)).toContain('redis-cart');
  expect(calls).toContainEqual({ caller: 'cartservice', callee: 'redis-cart' });
});

test('AIOpsArena is sent nothing that only a lab understands', async () => {
  const { faults, requests } = await unmodified();
  for (const effect of [
    { template: 'pod-kill' },
    { template: 'command', command: 'freeze' },
    { ...EFFECTS[3], targetapp: '', targetpods: [] },
  ]) {
    await expect(faults.inject(fault({ effect }))).rejects.toMatchObject(failure('invalid-input'));
  }
  await expect(faults.inject(fault(), { now: true })).rejects.toMatchObject(
    failure('inject-now-unsupported'),
  );
  await faults.inject(fault(), { campaign: 'trial' });
  expect(requests.map(({ json }) => json)).toEqual([injectBody(fault())]);
});
