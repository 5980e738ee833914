import { defaultEffect } from '@contract/faults/defaultEffect';
import { CHAOS_MESH_TEMPLATES } from '@contract/faults/templates';
import pLimit from 'p-limit';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { reply } from '../http/testing/servers';
import { clusterAdmin, until } from '../kubernetes/testing/cluster';
import { relay } from '../kubernetes/testing/relay';
import { realStack, STACK_START_MILLIS, whyNoStack } from '../testing/realStack';
import { chaosMeshDriver } from '.';
import { chaosPath, createForeignFault, listChaos, startController } from './testing/controller';
import { goDuration } from './testing/goDuration';
import { createShop } from './testing/shop';
import { startWebhook } from './testing/webhook';

const HOUR = 3_600_000;
const CART_PODS = ['cart-0', 'cart-1'];
const NOTHING = { phase: 'ended', pods: [] };
const TO_REDIS = { targetapp: 'redis', targetpods: ['redis-0'] };

describe.skipIf(whyNoStack('chaos-mesh'))('Chaos Mesh, on a real API server', () => {
  let admin, shop, other, kubeconfig, webhook, controller, driver;
  beforeAll(async () => {
    admin = clusterAdmin((await realStack('chaos-mesh')).kubernetes);
    [shop, other] = await Promise.all([createShop(admin), createShop(admin)]);
    await admin.pod(other, 'pay-0', { app: 'pay' });
    kubeconfig = admin.writeKubeconfig();
    webhook = await startWebhook(admin, [shop, other]);
    driver = open();
  }, STACK_START_MILLIS);
  afterAll(async () => {
    await admin.close();
    webhook.stop();
  });
  beforeEach(() => {
    controller = startController(admin, [shop, other]);
  });
  afterEach(() => controller.stop());

  const open = (section = {}, options = {}) =>
    chaosMeshDriver(
      { kind: 'chaos-mesh', kubeconfig, namespaces: [shop], ...section },
      { folder: '.', target: 'staging', ...options },
    );
  const orderOf = (more = {}) => ({
    name: 'outage',
    service: 'cart',
    pods: CART_PODS,
    effect: { template: 'pod' },
    duration: HOUR,
    ...more,
  });
  async function begin(more = {}, by = driver) {
    // As it comes back from the journal.
    const handle = JSON.parse(JSON.stringify(await by.prepare(orderOf(more))));
    await by.start(handle);
    return handle;
  }
  const reach = (handle, isThere, by = driver) =>
    until(async () => {
      const state = await by.observe(handle);
      return isThere(state) && state;
    });
  const isActive = ({ phase }) => phase === 'active';
  const isEnded = ({ phase }) => phase === 'ended';
  const objects = () => listChaos(admin, [shop, other]);
  const loggedTimes = (operation) =>
    controller.log
      .filter((one) => one.operation === operation && one.id.includes('/cart-'))
      .map(({ time }) => time);

  describe('what it creates', () => {
    test('every template passes strict validation and the webhook, takes hold and is undone', async () => {
      const inventory = await driver.inventory();
      expect(inventory.templates).toEqual(CHAOS_MESH_TEMPLATES);
      const effects = [
        ...inventory.templates.map((template) => defaultEffect(inventory, template, 'cart')),
        ...inventory.templates
          .filter((template) => template.startsWith('network'))
          .map((template) => defaultEffect(inventory, template, 'cart', TO_REDIS)),
        { template: 'dns-error', domains: 'pay.shop.*, example.test' },
        { template: 'memory', workers: 2, size: '256MiB' },
      ];
      // A few at a time: on a busy machine a hundred TLS handshakes at once outlast their limit.
      const handles = await pLimit(4).map(effects, (effect) => begin({ effect }));
      for (const handle of handles) await reach(handle, ({ pods }) => pods.length === 2);

      const made = await objects();
      expect(new Set(made.map(({ metadata }) => metadata.name)).size).toBe(effects.length);
      for (const { kind, spec } of made) {
        expect(goDuration(spec.duration)).toBe(HOUR);
        expect(spec.selector).toEqual({ pods: { [shop]: CART_PODS } });
        if (/Stress|DNS|IO|Time/.test(kind)) expect(spec.containerNames).toEqual(['cart']);
      }
      for (const state of await pLimit(4).map(handles, (one) => driver.stop(one))) {
        expect(state).toMatchObject({ phase: 'ended', pods: CART_PODS });
      }
      expect(await objects()).toEqual([]);
    });

    test('a member that the cluster does not know is refused, not dropped', async () => {
      const older = await relay(admin, (request, pass) => {
        if (request.url.pathname.endsWith('/podchaos')) {
          request.body = request.body.replace('"action"', '"unknown":1,"action"');
        }
        return pass();
      });
      await expect(begin({}, open({ kubeconfig: older.kubeconfig }))).rejects.toThrow(
        /refused the fault.*unknown field "spec.unknown"/,
      );
      expect(await objects()).toEqual([]);
    });

    test("the webhook's refusal is passed on", async () => {
      webhook.refusal = 'not on Fridays';
      const started = begin().finally(() => (webhook.refusal = undefined));
      await expect(started).rejects.toThrow(/refused the fault.*not on Fridays/);
    });

    test.each([
      [{ service: 'pay', pods: ['pay-0'] }, 'chaos-unknown-service'],
      [{ pods: ['cart-0', 'redis-0'] }, 'chaos-unknown-pods'],
      [{ pods: [] }, 'chaos-unfit'],
      [{ duration: 0 }, 'chaos-unfit'],
      [{ duration: NaN }, 'chaos-unfit'],
      [{ duration: 1e13 }, 'chaos-unfit'],
      [{ effect: { template: 'command', command: 'freeze' } }, 'chaos-unfit'],
      [{ effect: { template: 'container-kill', container: 'none' } }, 'chaos-unfit'],
      [{ service: 'redis', pods: ['redis-0'], effect: { template: 'http-abort' } }, 'chaos-unfit'],
      [
        { effect: { template: 'network-partition', targetapp: 'pay', targetpods: ['pay-0'] } },
        'chaos-unknown-service',
      ],
    ])('an order with %j is refused', async (change, code) => {
      await expect(driver.prepare(orderOf(change))).rejects.toMatchObject({ code });
    });

    test('of two namesakes, only the one that was named is hit', async () => {
      const both = open({ namespaces: [shop, other] });
      const handle = await begin({ service: `cart.${other}`, pods: ['cart-0'] }, both);
      await reach(handle, isActive, both);
      await until(() => controller.log.length > 0);
      expect(controller.log.map(({ id }) => id)).toEqual([`${other}/cart-0`]);
    });

    test.each(['reply', 'request'])('a lost %s of the create leaves one object', async (lost) => {
      let losses = 1;
      const lossy = await relay(admin, async ({ method, url }, pass, response) => {
        const isCreate = method === 'POST' && url.pathname.endsWith('/podchaos');
        if (!isCreate || losses-- <= 0) return pass();
        if (lost === 'reply') await pass();
        response.destroy();
        return undefined;
      });
      const { name } = await begin({}, open({ kubeconfig: lossy.kubeconfig }));
      expect(await objects()).toMatchObject([{ metadata: { name } }]);
    });

    test('a fault whose create was never answered can still be stopped', async () => {
      const silent = await relay(admin, async ({ url }, pass) => {
        const answer = await pass();
        return url.pathname.endsWith('/podchaos') ? reply(504) : answer;
      });
      const unsure = open({ kubeconfig: silent.kubeconfig });
      const handle = await unsure.prepare(orderOf());
      await expect(unsure.start(handle)).rejects.toMatchObject({ params: { status: 504 } });
      expect(await objects()).toHaveLength(1);
      await unsure.stop(handle);
      expect(await objects()).toEqual([]);
    });
  });

  describe('what it observes', () => {
    test("the times are the controller's, and the far end is not among the pods", async () => {
      controller.fails = () => 'not yet';
      const effect = { template: 'network-partition', ...TO_REDIS };
      const handle = await begin({ effect });
      expect(await reach(handle, ({ reason }) => reason)).toEqual({
        phase: 'pending',
        pods: [],
        reason: `${shop}/cart-0: not yet`,
      });
      const created = Date.parse((await objects())[0].metadata.creationTimestamp);
      controller.fails = () => Date.now() < created + 1000 && 'not yet';
      await reach(handle, ({ pods }) => pods.length === 2);
      await admin.must('PATCH', chaosPath(shop, 'networkchaos', handle.name), {
        metadata: { annotations: { 'experiment.chaos-mesh.org/pause': 'true' } },
      });
      const state = await reach(handle, isEnded);
      await until(() => loggedTimes('Recover').length === 2);
      const [start, end] = [Math.min(...loggedTimes('Apply')), Math.max(...loggedTimes('Recover'))];
      expect(start).toBeGreaterThan(created);
      expect(state).toEqual({ phase: 'ended', pods: CART_PODS, start, end });
      expect(await driver.stop(handle)).toEqual(state);
      expect(await driver.stop(handle)).toEqual(NOTHING);
    });

    test('a fault that took hold in part lists only the pods that it hit', async () => {
      controller.fails = (_, id) => id.includes('cart-0') && 'no such process';
      const handle = await begin({ effect: { template: 'clock-skew', offset: '1h' } });
      expect(await reach(handle, isActive)).toMatchObject({
        pods: ['cart-1'],
        reason: `${shop}/cart-0/cart: no such process`,
      });
      expect((await driver.stop(handle)).pods).toEqual(['cart-1']);
    });

    test('a fault that reached only the far end has not taken hold', async () => {
      controller.fails = (_, id) => id.includes('cart') && 'no ipset';
      const handle = await begin({ effect: { template: 'network-partition', ...TO_REDIS } });
      await until(() => controller.log.length > 0);
      expect(await driver.observe(handle)).toMatchObject({ phase: 'pending', pods: [] });
      expect(await driver.stop(handle)).toMatchObject(NOTHING);
    });

    test('a selector that matches nothing is explained by its Event', async () => {
      controller.selects = false;
      const handle = await begin({ duration: 1000 });
      expect(await reach(handle, isEnded)).toEqual({
        ...NOTHING,
        reason: 'Failed to select targets: no target has been selected',
      });
    });

    test('a kill, which is never recovered, ends with its duration or its stop', async () => {
      const effect = { template: 'pod-kill' };
      const [short, long] = await Promise.all([
        begin({ effect, duration: 1500 }),
        begin({ effect }),
      ]);
      const state = await reach(short, isEnded);
      expect(loggedTimes('Recover')).toEqual([]);
      expect(state).toEqual({
        phase: 'ended',
        pods: CART_PODS,
        start: state.start,
        end: state.start + 1500,
      });
      await reach(long, isActive);
      await expect.poll(() => loggedTimes('Apply')).toContain(state.start);
      expect((await driver.stop(long)).end).toBeLessThanOrEqual(Date.now());
    });

    test('records without events still give a label', async () => {
      controller.keepsEvents = false;
      const handle = await begin({ duration: 2000 });
      const state = await reach(handle, isEnded);
      const start = Date.parse((await objects())[0].metadata.creationTimestamp);
      expect(state).toEqual({ phase: 'ended', pods: CART_PODS, start, end: start + 2000 });
    });

    test('a stop that is stuck behind the finalizer fails, and can be repeated', async () => {
      const handle = await begin();
      await reach(handle, isActive);
      controller.fails = () => 'the daemon is down';
      await admin.must('DELETE', chaosPath(shop, 'podchaos', handle.name));
      await reach(handle, ({ reason }) => reason);
      await expect(open({}, { recoveryMillis: 300 }).stop(handle)).rejects.toMatchObject({
        code: 'chaos-stuck',
        params: { object: `podchaos/${handle.name}`, detail: `${shop}/cart-0: the daemon is down` },
      });
      expect((await driver.observe(handle)).phase).toBe('active');
      const stopped = driver.stop(handle);
      controller.fails = () => undefined;
      expect((await stopped).phase).toBe('ended');
      expect(await objects()).toEqual([]);
    });
  });

  describe('what it leaves alone', () => {
    const living = async () =>
      (await objects())
        .filter(({ metadata }) => !metadata.deletionTimestamp)
        .map(({ metadata }) => metadata.name);

    test('leftovers are only what this target made in its namespaces', async () => {
      const mine = open({}, { target: '预发 环境' });
      const handle = await begin({ name: 'Cart 故障' }, mine);
      const { labels, annotations } = (await objects())[0].metadata;
      await createForeignFault(admin, shop, 'cart-0', { name: 'copy', labels, annotations });
      await createForeignFault(admin, shop, 'cart-0', { name: 'theirs' });
      await begin({}, open({}, { target: '生产 环境' }));
      await begin({}, open({ namespaces: [other] }, { target: '预发 环境' }));
      const before = await living();

      const found = await mine.leftovers();
      expect(found.map(({ name }) => name)).toEqual(['Cart 故障']);
      await mine.stop(found[0].handle);
      expect(await living()).toEqual(before.filter((name) => name !== handle.name));
      expect(before).toHaveLength(5);
    });

    test('a doctored handle touches nothing', async () => {
      const handle = await driver.prepare(orderOf());
      await createForeignFault(admin, shop, 'cart-0', { name: 'theirs' });
      const anotherTargets = await begin({}, open({}, { target: 'production' }));
      const outside = await begin({}, open({ namespaces: [other] }));
      const before = await living();

      expect(await driver.stop({ ...handle, name: 'theirs' })).toEqual(NOTHING);
      expect(await driver.stop(anotherTargets)).toEqual(NOTHING);
      const refusals = [
        ['stop', outside, 'chaos-out-of-reach'],
        ['stop', { ...handle, server: 'https://elsewhere.test' }, 'chaos-out-of-reach'],
        ['stop', { ...handle, name: '' }, 'chaos-bad-record'],
        [
          'stop',
          { ...handle, name: `../../${other}/podchaos/${outside.name}` },
          'chaos-bad-record',
        ],
        ['stop', { ...handle, plural: 'pods' }, 'chaos-bad-record'],
        ['start', { ...handle, namespace: other }, 'chaos-out-of-reach'],
        ['start', { ...handle, name: 'theirs' }, 'chaos-bad-record'],
        [
          'start',
          { ...handle, order: orderOf({ service: 'pay', pods: ['pay-0'] }) },
          'chaos-unknown-service',
        ],
        ['start', { ...handle, order: orderOf({ duration: 0 }) }, 'chaos-unfit'],
      ];
      for (const [step, doctored, code] of refusals) {
        await expect(driver[step](doctored)).rejects.toMatchObject({ code });
      }
      expect(await living()).toEqual(before);
    });

    test('an object that takes the name just before the delete survives', async () => {
      const racing = await relay(admin, async ({ method, url }, pass) => {
        if (method !== 'DELETE') return pass();
        await admin.must('DELETE', url.pathname);
        await until(async () => (await admin.request('GET', url.pathname)).status === 404);
        await createForeignFault(admin, shop, 'redis-0', { name: url.pathname.split('/').at(-1) });
        return pass();
      });
      const racer = open({ kubeconfig: racing.kubeconfig });
      const handle = await begin({}, racer);
      await racer.stop(handle);
      expect(await living()).toEqual([handle.name]);
    });
  });
});
