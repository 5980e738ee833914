import { once } from 'node:events';
import { createServer } from 'node:net';
import { toCron } from '@contract/faults/schedule';
import { DAY, HOUR, MINUTE } from '@contract/time';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startTestLab } from '../testing/lab';
import { IMPATIENT } from '../testing/processTarget';
import { eventually, targetBench } from '../testing/targetLab';

const ON_WEB = { name: 'freeze-web', app: 'web', pods: ['web'] };
const inAnHour = () => Math.ceil((Date.now() + HOUR) / MINUTE) * MINUTE;
const daily = (at) => ({
  start_now: false,
  inject_type: 'schedule',
  schedule: toCron(at, 'daily'),
});
const results = async (lab) => (await lab.outcomes()).map(({ result }) => result);

describe.skipIf(process.platform === 'win32')('a lab on real processes', () => {
  test('starts with no history, and labels a fault as it was observed', async () => {
    const { startLab, worker } = await targetBench();
    const lab = await startLab();
    expect(lab.client.capabilities).toEqual(expect.arrayContaining(['target', 'game-day']));
    for (const name of ['simulated', 'simulate', 'read-only']) {
      expect(lab.client.capabilities).not.toContain(name);
    }
    expect((await lab.post('/simulate', {})).status).toBe(404);
    expect(await lab.history()).toEqual([]);

    const before = Date.now();
    await lab.inject();
    await lab.untilActive();
    expect(worker.isFrozen()).toBe(true);
    const { now, active } = await lab.status();
    expect(active).toMatchObject([{ service: 'worker', type: 'freeze', pods: ['box-17'] }]);
    expect(active[0].end - now).toBeGreaterThan(MINUTE);
    expect(await lab.history()).toMatchObject([{ name: 'freeze-worker' }]);

    const report = await lab.client.gameDay.stop('freeze-worker');
    expect(report).toEqual({ stopped: ['freeze-worker'], failed: [] });
    expect(worker.isFrozen()).toBe(false);
    const [label, ...others] = await lab.history();
    expect(others).toEqual([]);
    expect(label).toMatchObject({ service: 'worker', type: 'freeze', pods: ['box-17'] });
    expect(label.start).toBeGreaterThan(before - 1000);
    expect(label.start + label.duration * 1000).toBeLessThanOrEqual(Date.now() + 1000);
    expect(await lab.outcomes()).toMatchObject([
      { result: 'stopped', observed: { start: label.start } },
    ]);
    expect(await lab.status()).toMatchObject({ active: [], notices: [] });
  });

  test('fires by its own timer, and a stopped daily fault fires again', async () => {
    const { startLab, worker, skipTo } = await targetBench();
    const lab = await startLab();
    const at = inAnHour();
    await lab.inject(daily(at));
    for (const day of [0, 1]) {
      skipTo(at + day * DAY);
      // No call is made that could fire it.
      await eventually(worker.isFrozen).toBe(true);
      expect((await lab.client.gameDay.stopAll()).stopped).toEqual(['freeze-worker']);
      expect(worker.isFrozen()).toBe(false);
    }
    expect(await results(lab)).toEqual(['stopped', 'stopped']);
  });

  test('what fell due while it was off or asleep is missed, and never labelled', async () => {
    const { startLab, skipTo } = await targetBench();
    const first = await startLab();
    const at = inAnHour();
    await first.inject(daily(at));
    await first.close();
    skipTo(at + DAY + 2000);
    const lab = await startLab();
    await eventually(() => results(lab)).toEqual(['missed', 'missed']);
    skipTo(at + 2 * DAY + MINUTE);
    await eventually(() => results(lab)).toEqual(['missed', 'missed', 'missed']);
    expect(await lab.history()).toEqual([]);

    const { notices } = await lab.status();
    expect(notices.map(({ dueAt }) => dueAt)).toEqual([at + 2 * DAY, at + DAY, at]);
    await lab.client.gameDay.dismiss(notices.slice(1).map(({ id }) => id));
    expect((await lab.status()).notices).toEqual(notices.slice(0, 1));
  });

  test('a probe refuses one fault and aborts another, and its samples outlast the lab', async () => {
    const { startLab, web } = await targetBench(IMPATIENT);
    const lab = await startLab();
    const start = Date.now();
    await web.answer(503);
    await lab.inject();
    await eventually(lab.outcomes).toMatchObject([
      { result: 'refused', probe: 'front page', observed: null },
    ]);
    await web.answer(200);
    await lab.inject(ON_WEB);
    await eventually(async () => (await lab.status()).notices).toMatchObject([
      { name: 'freeze-web', result: 'aborted', probe: 'front page' },
      { name: 'freeze-worker' },
    ]);
    expect(web.isFrozen()).toBe(false);
    expect(await lab.history()).toMatchObject([{ name: 'freeze-web' }]);

    await lab.close();
    const range = { start, end: Date.now() };
    const [{ probe, buckets }] = await (await startLab()).client.gameDay.probes(range);
    expect(probe).toBe('front page');
    expect(buckets.some(({ failed, failure }) => failed > 0 && failure !== null)).toBe(true);
    expect(buckets.some(({ failed }) => failed === 0)).toBe(true);
  });

  test('a fault that never takes hold is no label, and a short one completes', async () => {
    const lab = await (await targetBench()).startLab();
    await lab.inject({ name: 'dud', command: 'broken' });
    await lab.inject({ duration: '1s' });
    await eventually(lab.outcomes).toMatchObject([
      { name: 'dud', result: 'failed', observed: null, failure: { code: 'fault-not-started' } },
      { result: 'completed' },
    ]);
    expect(await lab.history()).toMatchObject([{ name: 'freeze-worker' }]);
  });

  test('deleting a fault undoes it, and so does closing the lab', async () => {
    const { startLab, worker } = await targetBench();
    const lab = await startLab();
    await lab.inject();
    await lab.untilActive();
    await lab.client.faults.remove('freeze-worker');
    await eventually(() => results(lab)).toEqual(['stopped']);
    await lab.inject();
    await lab.untilActive();
    await lab.close();
    expect(worker.isFrozen()).toBe(false);
    expect(await results(await startLab())).toEqual(['stopped', 'stopped']);
  });

  test('an undo that fails is reported, and the fault is listed until one works', async () => {
    const { startLab, jam } = await targetBench();
    const lab = await startLab();
    jam(true);
    await lab.inject({ command: 'sticky' });
    await lab.untilActive();
    const failure = { code: 'command-undo-failed' };
    expect(await lab.client.gameDay.stopAll()).toMatchObject({
      stopped: [],
      failed: [{ name: 'freeze-worker', failure }],
    });
    expect((await lab.status()).active).toMatchObject([{ undoFailure: failure }]);

    jam(false);
    expect((await lab.client.gameDay.stop('freeze-worker')).stopped).toEqual(['freeze-worker']);
    expect(await lab.status()).toMatchObject({ active: [], notices: [] });
    expect(await lab.history()).toHaveLength(1);
  });

  test('a saved fault follows its pod to a new name, and fails once its service is gone', async () => {
    const { startLab, skipTo, write, target, worker } = await targetBench();
    const first = await startLab();
    const at = inAnHour();
    await first.inject({ ...daily(at), duration: '1s' });
    await first.inject({ ...daily(at), ...ON_WEB });
    await first.close();
    write({ faults: { ...target.faults, services: { worker: { pid: worker.pid, pod: 'new' } } } });
    const lab = await startLab();
    skipTo(at);
    await eventually(lab.outcomes).toMatchObject([
      { result: 'completed', observed: { pods: ['new'] } },
      { result: 'failed', failure: { code: 'firing-no-pods' } },
    ]);
  });

  test('starts, injects, lists and stops while its telemetry hangs', async () => {
    const silent = createServer((socket) => sockets.push(socket)).listen(0, '127.0.0.1');
    const sockets = [];
    onTestFinished(() => void (sockets.forEach((socket) => socket.destroy()), silent.close()));
    await once(silent, 'listening');
    const { startLab, write, worker } = await targetBench();
    write({ metrics: { kind: 'prometheus', url: `http://127.0.0.1:${silent.address().port}` } });
    const lab = await startLab();
    await lab.inject();
    await lab.untilActive();
    expect(await lab.client.faults.saved()).toMatchObject([{ name: 'freeze-worker' }]);
    await lab.client.gameDay.stopAll();
    expect(worker.isFrozen()).toBe(false);
  });

  test('a target without faults is read-only', async () => {
    const { startLab, write } = await targetBench();
    write({ faults: undefined });
    const lab = await startLab({ clockControl: true });
    expect(lab.client.capabilities).toContain('read-only');
    expect((await lab.inject()).message).toContain('read-only');
    expect(await lab.client.gameDay.stopAll()).toEqual({ stopped: [], failed: [] });
    expect((await lab.post('/lab/clock', { advance: 60 })).status).toBe(404);
  });

  test('its folder and the simulated lab’s refuse each other', async () => {
    const { startLab } = await targetBench();
    const [real, simulated] = [await startLab(), await startTestLab()];
    await Promise.all([real.close(), simulated.close()]);
    await expect(startTestLab({ dataDir: real.dataDir })).rejects.toMatchObject({
      code: 'lab-folder-target',
    });
    await expect(startLab({ dataDir: simulated.dataDir })).rejects.toMatchObject({
      code: 'lab-folder-simulated',
    });
  });
});
