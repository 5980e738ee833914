import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { SHOP_INVENTORY } from '../../../src-main/backends/simulated/inventory';
import { chaosManifest } from './chaosManifest';
import { emptyForm, formOf, readFaultForm } from './faultForm';
import { PLATFORM_TEMPLATES } from './faults';
import { faultWarnings } from './faultWarnings';

const ONCE = '0 14 8 3 *';
const DAILY = '0 14 * * *';
const TARGETS = {
  app: 'frontend',
  pods: ['frontend-0'],
  targetapp: 'cartservice',
  targetpods: ['cartservice-1'],
};
const read = (template, fields = {}, schedule = ONCE) =>
  readFaultForm(
    { ...emptyForm(template), name: 'probe', ...TARGETS, ...fields },
    schedule,
    SHOP_INVENTORY,
  );

test.each(PLATFORM_TEMPLATES)('the defaults of %s are valid, and survive a clone', (template) => {
  const { definition, problems } = read(template);
  expect(problems).toEqual({});
  expect(readFaultForm(formOf(definition), ONCE, SHOP_INVENTORY).definition).toEqual(definition);
});

test('every wrong field gets its own problem, and unused ones none', () => {
  const form = {
    ...emptyForm('network-delay'),
    latency: '200',
    jitter: ' ',
    correlation: '101',
    load: 'x',
  };
  expect(readFaultForm(form, ONCE, SHOP_INVENTORY)).toEqual({
    definition: null,
    problems: {
      name: 'required',
      app: 'required',
      pods: 'pods',
      targetapp: 'required',
      targetpods: 'pods',
      latency: 'duration',
      jitter: 'required',
      correlation: 'percent',
    },
  });
  expect(read('memory', { workers: '1.5', size: '1TB', name: '-a' }).problems).toEqual({
    workers: 'count',
    size: 'size',
    name: 'name',
  });
});

test.each([
  ['200', undefined],
  ['-5s', undefined],
  ['0s', undefined],
  ['5m later', undefined],
  ['1.5s', '1500ms'],
  ['1h30m', '5400s'],
  ['500ms', '500ms'],
  ['５ｍ ', '5m'],
])('the duration %s is sent as %s from every field', (typed, sent) => {
  expect(read('pod', { duration: typed }).definition?.duration).toBe(sent);
  expect(read('http-delay', { delay: typed }).definition?.effect.delay).toBe(sent);
  expect(read('network-delay', { latency: typed }).definition?.effect.latency).toBe(sent);
});

function warnings({ definition }, { zone = 'UTC', capable = false } = {}) {
  const times = { at: Date.parse('2025-03-08T14:00Z'), now: Date.parse('2025-03-08T12:00Z') };
  return faultWarnings(definition, {
    ...times,
    zone,
    inventory: SHOP_INVENTORY,
    can: () => capable,
  }).map(({ en }) => en);
}

test.each([
  ['again next year', read('cpu')],
  ['timed in ms', read('cpu', { duration: '500ms' }, DAILY)],
  ['HTTP faults', read('http-abort', {}, DAILY)],
  ['garbles', read('network-loss', { targetpods: ['cartservice-0', 'cartservice-1'] }, DAILY)],
])('only AIOpsArena gets the warning "%s"', (text, fault) => {
  expect(warnings(fault)).toEqual([expect.stringContaining(text)]);
  expect(warnings(fault, { capable: true })).toEqual([]);
});

test('a clock change, a silent link and an endless repeat are warned of', () => {
  expect(warnings(read('cpu', {}, DAILY), { zone: 'America/New_York' })).toEqual([
    expect.stringContaining('on 2025-03-09 it fires at 10:00, not 09:00'),
  ]);
  expect(warnings(read('cpu', {}, DAILY), { zone: 'Asia/Shanghai' })).toEqual([]);
  const from = (app) => warnings(read('network-loss', { app, pods: [`${app}-0`] }, DAILY));
  expect(from('emailservice')).toEqual([expect.stringContaining('never talks to cartservice')]);
  expect(from('redis-cart')).toEqual([]);
  expect(warnings(read('cpu', { duration: '25h' }, DAILY))).toEqual([
    expect.stringContaining('never lets up'),
  ]);
});

const select = (pod) => ({ mode: 'all', selector: { pods: { default: [pod] } } });
const requests = { target: 'Request', port: 8080, path: '*' };
const link = { direction: 'to', target: select('cartservice-1') };

test.each([
  ['http-delay', 'HTTPChaos', { ...requests, delay: '2000ms' }],
  ['http-abort', 'HTTPChaos', { ...requests, abort: true }],
  [
    'network-delay',
    'NetworkChaos',
    { ...link, action: 'delay', delay: { latency: '2000ms', jitter: '0ms', correlation: '1' } },
  ],
  [
    'network-loss',
    'NetworkChaos',
    { ...link, action: 'loss', loss: { loss: '50', correlation: '1' } },
  ],
  ['cpu', 'StressChaos', { stressors: { cpu: { workers: 1, load: 80 } } }],
  ['memory', 'StressChaos', { stressors: { memory: { workers: 1, size: '100%' } } }],
  ['pod', 'PodChaos', { action: 'pod-failure' }],
])('the manifest of %s is a %s', (template, kind, spec) => {
  const manifest = parse(chaosManifest(read(template).definition, SHOP_INVENTORY));
  expect(manifest.kind).toBe(kind);
  expect(manifest.spec).toEqual({ ...select('frontend-0'), duration: '5m', ...spec });
});

test('the manifest of a repeat is a Schedule, whose name stays text', () => {
  const text = chaosManifest(read('pod', { name: 'no' }, DAILY).definition, SHOP_INVENTORY);
  expect(parse(text, { version: '1.1' })).toMatchObject({
    kind: 'Schedule',
    metadata: { name: 'no' },
    spec: {
      schedule: `CRON_TZ=UTC ${DAILY}`,
      type: 'PodChaos',
      podChaos: { action: 'pod-failure' },
    },
  });
});
