import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { planCampaign } from '@contract/faults/campaignPlan';
import { faultsOf } from '@contract/faults/campaigns';
import { chaosManifest } from '@contract/faults/chaosManifest';
import { MAX_STRESS_WORKERS } from '@contract/faults/clusterLimits';
import { emptyForm, readFaultForm } from '@contract/faults/faultForm';
import { faultWarnings } from '@contract/faults/faultWarnings';
import { oneOffsOf } from '@contract/faults/oneOffs';
import { deployableName, isDeployableName, staysTextInYaml } from '@contract/serverQuirks';
import { campaignSpec } from '@contract/testing/campaigns';
import { CLUSTER_INVENTORY } from '@contract/testing/inventories';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { SHOP_INVENTORY } from '../backends/simulated/inventory';
import { scratchFolder } from '../testing/files';
import { injectBody } from './faultWire';
import { recallPast } from './firedNames';
import { inventoryFromPods } from './platformInventory';
import { failure, unmodified } from './testing/clients';
import { crash, ok } from './testing/fakeServer';
import { START } from './testing/unmodifiedServer';

const INJECT = 'POST /chaosmesh/inject';
const DAY = 86_400;
const NOW = START * 1000;
/** An hour after `START`, and so at each day's 09:00. */
const DUE = START + 3600;
const [ONCE, DAILY] = ['0 9 1 3 *', '0 9 * * *'];
const SERVER = inventoryFromPods([]);

function read(fields = {}, inventory = SERVER, schedule = ONCE) {
  const { app = 'cartservice' } = fields;
  const form = { ...emptyForm('cpu'), name: 'cart', app, pods: [`${app}-0`], ...fields };
  return readFaultForm(form, schedule, inventory);
}
const fault = (fields, schedule) => read(fields, SHOP_INVENTORY, schedule).definition;

const warningsOf = (definition, server = { firedNames: [], unreachableNamespace: null }) =>
  faultWarnings(definition, {
    ...{ at: DUE * 1000, now: NOW, zone: 'UTC', server },
    inventory: SERVER,
    can: () => false,
  })
    .map(({ en }) => en)
    .join('\n');

describe('a daily fault', () => {
  const firings = (server) => [0, 1, 2, 3].map((day) => server.tick(DUE + day * DAY));

  test('takes effect once, and the warning says so', async () => {
    const { faults, server } = await unmodified();
    await faults.inject(fault({}, DAILY));
    expect(firings(server)).toEqual([['cart'], [], [], []]);
    expect(warningsOf(fault({}, DAILY))).toContain('takes effect only the first time');
    expect(warningsOf(fault())).not.toContain('only the first time');
  });

  test('as one-offs takes effect each day, also when sending them is interrupted', async () => {
    const { faults, server } = await unmodified();
    const oneOffs = oneOffsOf(fault({}, DAILY), 3, NOW).map(({ definition }) => definition);
    const save = server.routes[INJECT];
    server.routes[INJECT] = (request) =>
      request.json.data.name === oneOffs[1].name ? crash() : save(request);
    await expect(faults.injectAll(oneOffs)).rejects.toMatchObject(
      failure('faults-partly-saved', { saved: 1, count: 3 }),
    );
    server.routes[INJECT] = save;
    await faults.injectAll(oneOffs);
    expect(firings(server)).toEqual([...[1, 2, 3].map((day) => [`cart-25030${day}-0900`]), []]);
  });

  test('has one-offs whose names fit, and none too soon for the server to notice', () => {
    const [first] = oneOffsOf(fault({ name: 'a'.repeat(63) }, DAILY), 1, DUE * 1000 - 5000);
    expect(first.definition).toMatchObject({ name: `${'a'.repeat(51)}-250302-0900` });
  });
});

describe('a name that has fired', () => {
  test('is known after the fault is deleted, unlike one that was deleted in time', async () => {
    const client = await unmodified();
    const { faults, server } = client;
    const folder = scratchFolder();
    const look = async (time, baseUrl = client.baseUrl) =>
      recallPast(folder, { ...client, baseUrl }, await faults.saved(), time * 1000);
    for (const name of ['cart', 'spared']) await faults.inject(fault({ name }));
    expect((await look(START)).firedNames).toEqual([]);
    await faults.remove('spared');
    await look(START + 60);
    expect(server.tick(DUE)).toEqual(['cart']);
    await faults.remove('cart');

    const past = await look(DUE + 600);
    expect(past.firedNames).toEqual(['cart']);
    expect((await look(DUE + 600, 'http://127.0.0.1:1')).firedNames).toEqual([]);
    expect(warningsOf(fault(), past)).toContain('has fired on this server before');
    expect(warningsOf(fault({ name: 'spared' }), past)).not.toContain('has fired');
    await faults.inject(fault({}, '0 10 1 3 *'));
    expect(server.tick(DUE + 3600)).toEqual([]);
  });

  test('never comes again in a campaign of the same name', async () => {
    const { faults, server } = await unmodified();
    for (const start of [DUE, DUE + 3600]) {
      const spec = campaignSpec({
        templates: ['cpu'],
        services: ['frontend'],
        start: start * 1000,
      });
      const [planned] = faultsOf(planCampaign(spec, SERVER));
      await faults.inject(planned);
      expect(server.tick(start)).toEqual([planned.name]);
      await faults.remove(planned.name);
    }
  });
});

test.each([
  ['emailservice', 5000],
  ['frontend', 18080],
])(
  'an HTTP fault on %s is warned of, left out of campaigns and right in a manifest',
  async (app, port) => {
    const abort = fault({ template: 'http-abort', app });
    const { faults, server } = await unmodified();
    await faults.inject(abort);
    expect(server.tick(DUE)).toEqual([]);
    expect(warningsOf(abort)).toContain(`at port ${port}, but its requests arrive on 8080`);
    expect(warningsOf(fault({ app }))).not.toContain('port');
    for (const inventory of [await faults.inventory(), SHOP_INVENTORY]) {
      expect(parse(chaosManifest(abort, inventory)).spec.port).toBe(8080);
    }
    const hit = (services, inventory) =>
      faultsOf(planCampaign(campaignSpec({ templates: ['http-abort'], services }), inventory));
    expect(hit([app, 'cartservice'], SERVER)).toMatchObject([{ app: 'cartservice' }]);
    expect(hit([app], SHOP_INVENTORY)).toHaveLength(1);
    expect(() => hit([app], SERVER)).toThrow('wrong port');
  },
);

describe('a name that YAML does not read as text', () => {
  const NAMES = '123 0 007 089 no y n on off true null 1e3 1e-3 0x1f 0o17 0b11 2024-01-01'.split(
    ' ',
  );

  test('is refused for AIOpsArena, where it would never fire, and not for the lab', async () => {
    const { faults, server, requests } = await unmodified();
    for (const name of NAMES) {
      expect(read({ name }).problems, name).toEqual({ name: 'not-yaml-text' });
      await expect(faults.inject(fault({ name }))).rejects.toThrow('without quotes');
      server.routes[INJECT]({ json: injectBody(fault({ name })) });
      expect(chaosManifest(fault({ name }), SHOP_INVENTORY)).toContain(`name: "${name}"`);
    }
    expect([requests, server.tick(DUE)]).toEqual([[], []]);
    for (const name of ['1-2', 'no-1', '0xg', 'nan', 'inf', 'e', '12a', '2024-01']) {
      expect(read({ name }).problems, name).toEqual({});
    }
  });

  test('is refused for a service too', () => {
    const inventory = inventoryFromPods(['404-0', 'web-0']);
    expect(read({ app: '404' }, inventory).problems).toEqual({ app: 'not-yaml-text' });
    const towards = { template: 'network-delay', targetapp: '404', targetpods: ['404-0'] };
    expect(read({ app: 'web', ...towards }, inventory).problems).toEqual({
      targetapp: 'not-yaml-text',
    });
  });

  test('is never let through', () => {
    const names = fc.stringMatching(/^[0-9]{1,4}[0-9abefox-]{0,3}[0-9a]{0,2}$/);
    const isText = (name) => ['1.1', '1.2'].every((version) => parse(name, { version }) === name);
    fc.assert(
      fc.property(names, (name) => !staysTextInYaml(name) || isText(name)),
      { seed: 1, numRuns: 1500 },
    );
  });
});

describe('what a cluster rejects', () => {
  test.each([
    [{ workers: '8193' }, { workers: 'too-many-workers' }],
    [{ template: 'memory', workers: '9000' }, { workers: 'too-many-workers' }],
    [{ duration: '2562048h' }, { duration: 'too-long' }],
    [{ template: 'http-delay', delay: '2562048h' }, { delay: 'too-long' }],
  ])('%o is refused for a server, a target and a manifest', async (fields, problems) => {
    expect(read(fields).problems).toEqual(problems);
    const onCart = { ...fields, app: 'cart', pods: ['cart-a'] };
    expect(read(onCart, CLUSTER_INVENTORY).problems).toEqual(problems);
    expect(() => chaosManifest(fault(fields), SHOP_INVENTORY)).toThrow('Chaos Mesh takes');
    await expect((await unmodified()).faults.inject(fault(fields))).rejects.toThrow('at most');
  });

  test('a campaign names the setting, and the maximum itself passes', () => {
    const plan = (workers) => () => planCampaign(campaignSpec({ effects: { workers } }), SERVER);
    expect(plan('1,9000')).toThrow('workers: Chaos Mesh takes at most 8,192');
    expect(plan('8192')).not.toThrow();
  });

  const crds = '../shared/data/chaos-mesh-crds';
  test.skipIf(!existsSync(crds))('its definitions have no other maximum', () => {
    const maxima = (node, name) =>
      node && typeof node === 'object'
        ? Object.entries(node).flatMap(([key, value]) =>
            key === 'maximum' ? `${name} ${value}` : maxima(value, key),
          )
        : [];
    const found = readdirSync(crds)
      .filter((name) => name.endsWith('.yaml'))
      .flatMap((name) => maxima(parse(readFileSync(join(crds, name), 'utf8'))));
    // No form sets the last.
    expect(new Set(found)).toEqual(
      new Set(['load 100', `workers ${MAX_STRESS_WORKERS}`, 'oomScoreAdj 1000']),
    );
  });
});

test('a server in another namespace, and a pod that is not deployed, are warned of', async () => {
  const client = await unmodified();
  const pastIn = async (namespace) => {
    client.server.routes['GET /chaosmesh/fetch'] = () => ok([{ name: 'a', spec: { namespace } }]);
    return recallPast(scratchFolder(), client, await client.faults.saved(), NOW);
  };
  expect(warningsOf(fault(), await pastIn('shop'))).toContain('set to the namespace shop');
  expect(warningsOf(fault(), await pastIn('default'))).not.toContain('namespace');
  const redis = (pods) => warningsOf(fault({ app: 'redis-cart', pods }));
  expect(redis(['redis-cart-1'])).toContain('runs only redis-cart-0');
  expect(redis(['redis-cart-0', 'redis-cart-1'])).not.toContain('runs only');
});

describe("an algorithm's name", () => {
  test.each([
    ['My Algo', 'my-algo'],
    ['根因定位', 'algorithm'],
    ['根因 v2', 'v2'],
    ['Détection', 'detection'],
    ['x', 'algorithm-x'],
    ['_mine', 'mine'],
    ['mine.', 'mine'],
    ['a..b', 'a-b'],
    ['a___b', 'a-b'],
    ['a_-b', 'a-b'],
    ['team/mine:1', 'team-mine-1'],
    ['scratch', 'algorithm-scratch'],
    ['f'.repeat(64), `algorithm-${'f'.repeat(64)}`],
    ['z'.repeat(87), 'z'.repeat(86)],
  ])('%s is caught before it is sent, and %s is offered', async (name, suggestion) => {
    const { algorithms, requests } = await unmodified();
    const refused = failure('algorithm-name-undeployable', { suggestion });
    const source = { name, typeId: 1, datasetTypes: ['log'], isSplit: false, path: 'a.zip' };
    await expect(algorithms.import(source)).rejects.toMatchObject(refused);
    const limits = { cpus: 1, memoryGigabytes: 1 };
    await expect(algorithms.startContainer(name, limits)).rejects.toMatchObject(refused);
    expect(requests).toEqual([]);
  });

  test('passes where Docker takes it, as does every offer', () => {
    expect(['MyAlgo', 'a.b_c__d--e', 'v2'].filter(isDeployableName)).toHaveLength(3);
    const typed = fc.string({ unit: 'grapheme', maxLength: 100, size: 'max' });
    fc.assert(fc.property(typed, (name) => isDeployableName(deployableName(name))));
  });
});

test("a data set's name that cannot be a new folder is refused", async () => {
  const { leaderboard, requests } = await unmodified();
  for (const name of ['march/april', '..', '数'.repeat(86)]) {
    await expect(leaderboard.createDataset(name, { start: 0, end: NOW })).rejects.toMatchObject(
      failure('dataset-name-unusable'),
    );
  }
  expect(requests).toEqual([]);
});
