import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { toResult } from '@contract/failure';
import { CHAOS_RESOURCES } from '@contract/faults/chaosManifest';
import { defaultEffect } from '@contract/faults/defaultEffect';
import pLimit from 'p-limit';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { clusterAdmin, until } from '../kubernetes/testing/cluster';
import { realStack, STACK_START_MILLIS, whyNoStack } from '../testing/realStack';
import { chaosMeshDriver } from '.';
import { listChaos, startController } from './testing/controller';
import { createShop } from './testing/shop';
import { startWebhook } from './testing/webhook';

const FILE = 'resources/kubernetes/rbac.yaml';
const { rules } = parseAllDocuments(readFileSync(FILE, 'utf8'))
  .map((document) => document.toJS())
  .find(({ kind }) => kind === 'Role');

/** One rule for each verb and resource of the role. */
const grants = rules.flatMap(({ apiGroups, resources, verbs }) =>
  resources.flatMap((resource) =>
    verbs.map((verb) => ({ apiGroups, resources: [resource], verbs: [verb] })),
  ),
);
const nameOf = ({ verbs, resources }) => `${verbs} ${resources}`;
const without = (...names) => grants.filter((grant) => !names.includes(nameOf(grant)));

test('the role covers the kinds that the templates make, and no others', () => {
  const { resources } = rules.find(({ apiGroups }) => apiGroups.includes('chaos-mesh.org'));
  expect(resources).toEqual(CHAOS_RESOURCES.map(({ plural }) => plural).sort());
});

describe.skipIf(whyNoStack('chaos-mesh'))('the role, on a real API server', () => {
  let stack, admin, shop, other, webhook, controller;
  beforeAll(async () => {
    stack = await realStack('chaos-mesh');
    admin = clusterAdmin(stack.kubernetes);
    [shop, other] = await Promise.all([createShop(admin), admin.namespace()]);
    await admin.pod(other, 'pay-0', { app: 'pay' });
    webhook = await startWebhook(admin, [shop, other]);
    controller = startController(admin, [shop]);
  }, STACK_START_MILLIS);
  afterAll(async () => {
    await controller.stop();
    await admin.close();
    webhook.stop();
  });

  const open = ({ kubeconfig }, namespaces = [shop]) =>
    chaosMeshDriver(
      { kind: 'chaos-mesh', kubeconfig, namespaces },
      { folder: '.', target: 'test' },
    );
  const orderOf = (effect = { template: 'pod' }) => ({
    name: 'outage',
    service: 'cart',
    pods: ['cart-0'],
    effect,
    duration: 600_000,
  });

  /** Every request that the driver makes in a fault's life. Gives why it did not take hold. */
  async function liveThrough(driver, handle) {
    await driver.start(handle);
    const { reason } = await until(async () => {
      const state = await driver.observe(handle);
      return (state.phase === 'active' || state.reason) && state;
    });
    expect((await driver.leftovers()).map((one) => one.handle.name)).toContain(handle.name);
    await driver.stop(handle);
    return reason;
  }

  test('applied with kubectl, it is enough for every template', async () => {
    const { kubectl, kubeconfig } = stack.kubernetes;
    const flags = ['--kubeconfig', kubeconfig, '--cache-dir', admin.folder, '--namespace', shop];
    await promisify(execFile)(kubectl, [
      ...flags,
      'apply',
      '--validate=strict',
      '--filename',
      FILE,
    ]);
    const token = await admin.tokenOf(shop, 'arena-workstation');
    await until(() => admin.may(token, { namespace: shop, verb: 'list', resource: 'pods' }));
    const driver = open({ kubeconfig: admin.writeKubeconfig({ token }) });

    expect(await driver.check()).toEqual([]);
    const inventory = await driver.inventory();
    // A few at a time: on a busy machine a hundred TLS handshakes at once outlast their limit.
    await pLimit(4).map(inventory.templates, async (template) => {
      const handle = await driver.prepare(orderOf(defaultEffect(inventory, template, 'cart')));
      expect(await liveThrough(driver, handle)).toBeUndefined();
    });
    controller.selects = false;
    expect(await liveThrough(driver, await driver.prepare(orderOf()))).toMatch(/no target/);
    controller.selects = true;
    expect(await listChaos(admin, [shop])).toEqual([]);
  });

  test.each(['list pods', 'create podchaos', 'get podchaos', 'list podchaos', 'delete podchaos'])(
    'without "%s" a fault cannot be carried through, and is refused beforehand',
    async (right) => {
      const driver = open(await admin.account({ [shop]: without(right) }));
      const named = { code: 'cluster-rights-missing', params: { namespace: shop, rights: right } };
      await expect(driver.check()).rejects.toMatchObject(named);
      await expect(driver.prepare(orderOf())).rejects.toMatchObject(named);

      // Past the review, the API server itself shows that the right is needed.
      const administrator = open({ kubeconfig: admin.writeKubeconfig() });
      const handle = await administrator.prepare(orderOf());
      const { failure } = await toResult(() => liveThrough(driver, handle));
      expect(JSON.stringify(failure)).toMatch(/is forbidden|cluster-rights-missing/);
      await administrator.stop(handle);
    },
  );

  test('without Events a fault works, but does not say why it has not taken hold', async () => {
    const driver = open(await admin.account({ [shop]: without('list events') }));
    expect(await driver.check()).toMatchObject([{ params: { rights: 'list events' } }]);
    controller.selects = false;
    const handle = await driver.prepare(orderOf());
    await driver.start(handle);
    await until(async () => (await listChaos(admin, [shop]))[0].status);
    expect(await driver.observe(handle)).toEqual({ phase: 'pending', pods: [] });
    controller.selects = true;
    await until(async () => (await driver.observe(handle)).phase === 'active');
    await driver.stop(handle);
  });

  test('a role without one kind still allows the others', async () => {
    const rules = grants.filter(({ resources }) => !resources.includes('iochaos'));
    const driver = open(await admin.account({ [shop]: rules }));
    await expect(driver.check()).rejects.toThrow('create/get/list/delete iochaos');
    expect(await liveThrough(driver, await driver.prepare(orderOf()))).toBeUndefined();
  });

  test("the far end's namespace needs the right that the webhook asks for", async () => {
    const order = orderOf({
      template: 'network-partition',
      targetapp: 'pay',
      targetpods: ['pay-0'],
    });
    const account = await admin.account({
      [shop]: grants,
      [other]: without('create networkchaos'),
    });
    const driver = open(account, [shop, other]);
    await expect(driver.prepare(order)).rejects.toMatchObject({
      params: { namespace: other, rights: 'create networkchaos' },
    });
    const allowed = open(await admin.account({ [shop]: grants, [other]: grants }), [shop, other]);
    const handle = await allowed.prepare(order);
    await expect(driver.start(handle)).rejects.toThrow(`is forbidden on namespace ${other}`);
    expect(await liveThrough(allowed, handle)).toBeUndefined();
  });
});
