import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  createForeignFault,
  listChaos,
  startController,
} from '../src-main/backends/chaos-mesh/testing/controller';
import { createShop } from '../src-main/backends/chaos-mesh/testing/shop';
import { clusterAdmin, until } from '../src-main/backends/kubernetes/testing/cluster';
import { isolatedCluster } from '../src-main/backends/kubernetes/testing/isolatedCluster';
import { startRelay } from '../src-main/backends/kubernetes/testing/startRelay';
import { realStack, STACK_START_MILLIS, whyNoStack } from '../src-main/backends/testing/realStack';
import { expect, test as base } from './support/app';
import { commandLineFor } from './support/experiment';

const test = base.extend({
  cluster: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const admin = clusterAdmin((await realStack('chaos-mesh')).kubernetes);
      const [shop, other] = await Promise.all([createShop(admin), createShop(admin)]);
      const controller = startController(admin, [shop, other], { plurals: ['podchaos'] });
      const faults = {
        kind: 'chaos-mesh',
        kubeconfig: admin.writeKubeconfig(),
        namespaces: [shop],
      };
      const objects = () => listChaos(admin, [shop, other]);
      const done = (operation) => controller.log.filter((one) => one.operation === operation);
      // A deleted object can be gone between two looks, and its time of recovery with it.
      const deletingLate = await startRelay(admin, async ({ method }, pass) => {
        if (method === 'DELETE') await until(() => done('Recover').length > 0);
        return pass();
      });
      await use({ admin, shop, other, controller, faults, objects, done, deletingLate });
      deletingLate.close();
      await controller.stop();
      await admin.close();
    },
    { timeout: STACK_START_MILLIS },
  ],
});
const why = whyNoStack('chaos-mesh');
test.skip(why !== null, why);

const POD_FAILURE = { template: 'pod' };

test('an experiment is labelled with what the controller confirmed', async ({
  scratch,
  cluster,
}) => {
  const { admin, controller, faults, objects, done, deletingLate } = cluster;
  const credential = JSON.stringify({ status: { token: admin.token } });
  const exec = { command: 'echo', args: [credential] };
  const kubeconfig = admin.writeKubeconfig({ exec }, deletingLate.cluster);
  const cli = commandLineFor(scratch, { faults: { ...faults, kubeconfig } });
  const checked = await cli.run('target', 'check', cli.file, '--json');
  expect(checked).toMatchObject({ code: 0, stderr: '' });
  expect(JSON.parse(checked.stdout).services).toEqual(['cart', 'redis']);
  expect(deletingLate.requests[0].headers.authorization).toBe(`Bearer ${admin.token}`);

  controller.fails = (_, id) => id.endsWith('cart-0') && 'the pod is being evicted';
  const { code, json, stderr } = await cli.experiment({ ...POD_FAILURE, duration: '4s' }).ended;
  expect({ code, stderr }).toMatchObject({ code: 0 });
  const [[applied], [recovered]] = [done('Apply'), done('Recover')];
  const label = { service: 'cart', type: 'pod-failure', pods: ['cart-1'] };
  const start = new Date(applied.time).toISOString();
  const seconds = (recovered.time - applied.time) / 1000;
  expect(json).toMatchObject({ outcome: 'completed', fault: { ...label, start, seconds } });
  expect(await cli.labels()).toMatchObject([{ ...label, start, seconds }]);
  expect(await objects()).toEqual([]);
});

test('after kill -9 the fault ends by its duration, and the next start clears and reports it', async ({
  scratch,
  cluster: { faults, objects, done },
}) => {
  const cli = commandLineFor(scratch, { faults });
  const killed = cli.experiment({ ...POD_FAILURE, name: 'orphan', duration: '8s' });
  await killed.untilActive();
  await killed.killGroup();
  await expect.poll(() => done('Recover')).toHaveLength(2);
  const [{ metadata }] = await objects();
  expect(metadata.deletionTimestamp).toBeUndefined();
  const end = new Date(Math.max(...done('Recover').map(({ time }) => time))).toISOString();

  const { code, stderr } = await cli.experiment({ template: 'pod-kill', duration: '1s' }).ended;
  expect(stderr).toMatch(new RegExp(`Cleared the fault orphan.* on cart-0, cart-1 .* to ${end}`));
  expect(code).toBe(0);
  expect(await objects()).toEqual([]);
});

test('stop, from another machine, ends our fault and no other', async ({ scratch, cluster }) => {
  const { admin, shop, other, faults, objects } = cluster;
  const cli = commandLineFor(scratch, { faults });
  const running = cli.experiment(POD_FAILURE);
  await running.untilActive();
  await running.killGroup();
  const [{ name, labels, annotations }] = (await objects()).map(({ metadata }) => metadata);
  const foreign = [
    await createForeignFault(admin, shop, 'redis-0', { name: 'theirs' }),
    await createForeignFault(admin, shop, 'redis-0', { name: 'copy', labels, annotations }),
    await createForeignFault(admin, other, 'cart-0', {
      name,
      labels,
      annotations: { ...annotations, 'arena-workstation/object': `${other}/${name}` },
    }),
  ];

  const elsewhere = commandLineFor(
    scratch,
    { faults },
    { ARENA_HOME: join(scratch, 'other-home') },
  );
  expect(await elsewhere.stop()).toMatchObject({ code: 0, json: { stopped: ['trial'] } });
  const uids = (list) =>
    list.map(({ metadata }) => [metadata.uid, metadata.deletionTimestamp]).sort();
  expect(uids(await objects())).toEqual(uids(foreign));
});

test('a service outside the namespaces is refused', async ({ scratch, cluster }) => {
  const { admin, other, faults, objects } = cluster;
  await admin.pod(other, 'pay-0', { app: 'pay' });
  const cli = commandLineFor(scratch, { faults });
  const { code, stderr } = await cli.experiment({ ...POD_FAILURE, app: 'pay' }).ended;
  expect(code).toBe(2);
  expect(stderr).toMatch(/pay.*cart, redis/);
  expect(await objects()).toEqual([]);
});

test('a fault that never takes hold is no label', async ({ scratch, cluster }) => {
  const { controller, faults, objects } = cluster;
  controller.selects = false;
  const cli = commandLineFor(scratch, { faults });
  const { code, json, stderr } = await cli.experiment({ ...POD_FAILURE, duration: '3s' }).ended;
  expect(stderr).toContain('no target has been selected');
  expect([code, json?.fault, existsSync(cli.zip)]).toEqual([1, undefined, false]);
  expect(await objects()).toEqual([]);
});

test('a cluster without Chaos Mesh is said to lack it', async ({ scratch }) => {
  test.skip(whyNoStack('hotrod') !== null, 'It needs a network namespace');
  const { admin, stop } = await isolatedCluster();
  try {
    const faults = {
      kind: 'chaos-mesh',
      kubeconfig: admin.writeKubeconfig(),
      namespaces: ['shop'],
    };
    const { code, stderr } = await commandLineFor(scratch, { faults }).experiment(POD_FAILURE)
      .ended;
    expect(stderr).toContain('Chaos Mesh is not installed');
    expect(code).toBe(1);
  } finally {
    await stop();
  }
});
