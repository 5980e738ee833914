import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { planCampaign } from '@contract/faults/campaignPlan';
import { labelsOf } from '@contract/faults/campaigns';
import { campaignSpec } from '@contract/testing/campaigns';
import { beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { RunningCampaigns } from '../../backends/safety';
import { openTarget, readTarget } from '../../backends/target';
import { simulateDataset } from '../../campaigns/datasets';
import { unmodified } from '../../client/testing/clients';
import { START } from '../../client/testing/unmodifiedServer';
import { readZip } from '../../client/testing/zips';
import { storeOfPaths } from '../../library/testing/stores';
import { startTestLab } from '../../server/testing/lab';
import { startProcessTarget } from '../../server/testing/processTarget';
import { eventually, ownerClient } from '../../server/testing/targetLab';
import { scratchFolder } from '../../testing/files';
import { IS_WINDOWS } from '../../testing/systems';
import { serverVenue } from './onServer';
import { targetVenue } from './onTarget';
import { simulatedVenue } from './simulated';

const NEVER = new AbortController().signal;
const LOADS = { templates: ['cpu'], services: ['emailservice'], effects: { load: '30,90' } };

let said;
beforeEach(() => {
  said = '';
  const spy = vi.spyOn(process.stderr, 'write').mockImplementation((text) => (said += text));
  return () => spy.mockRestore();
});

/** Starts the campaign. `stop` is Ctrl+C. */
async function begin(venue, changes) {
  const plan = planCampaign(
    campaignSpec({ ...changes, start: venue.start }),
    venue.inventory,
    venue,
  );
  await venue.check(plan);
  const path = join(scratchFolder(), 'set.zip');
  const control = new AbortController();
  const ended = venue.run(plan, path, control.signal);
  const stop = () => (control.abort(), ended);
  onTestFinished(stop);
  return { plan, path, ended, stop };
}
const labelsIn = async (path) => JSON.parse((await readZip(path))['groundtruth/groundtruth.json']);

test("with no lab, a seed gives the same zip again, with the lab's own telemetry", async () => {
  const simulate = async () => {
    const run = await begin(simulatedVenue({ before: 0, seed: 1 }), {
      ...LOADS,
      duration: 20,
      coolDown: 0,
    });
    await run.ended;
    return run;
  };
  const { plan, path } = await simulate();
  expect(readFileSync((await simulate()).path).equals(readFileSync(path))).toBe(true);
  const { summary } = await storeOfPaths([path]);
  expect(summary).toMatchObject({ faults: labelsOf(plan), simulated: true, problems: [] });

  const other = join(scratchFolder(), 'lab.zip');
  const source = { name: 'Lab', url: '', simulated: true };
  await simulateDataset(await ownerClient(await startTestLab()), {
    plan,
    source,
    path: other,
    now: 0,
  });
  const tables = async (zip) =>
    Object.entries(await readZip(zip)).filter(([name]) => name.endsWith('.csv'));
  expect(Object.fromEntries(await tables(path))).toEqual(Object.fromEntries(await tables(other)));
});

describe('on a running lab', () => {
  async function submitted(changes) {
    const lab = await startTestLab();
    const client = await ownerClient(lab);
    const run = await begin(await serverVenue(client, { before: 0 }, 20), { ...LOADS, ...changes });
    await eventually(() => said).toContain('Sent to');
    return { ...run, lab, client };
  }

  test('it is followed to its end, saved with ids and strengths, and cleared', async () => {
    const { lab, client, plan, path, ended } = await submitted({ duration: 20, coolDown: 0 });
    lab.advance(600);
    const { stop, save } = await ended;
    await save(NEVER);
    const rows = labelsOf(plan).flatMap((label) => label.pods.map(() => label));
    expect(await labelsIn(path)).toMatchObject({
      fault_id: rows.map(({ id }) => id),
      fault_strength: rows.map(({ strength }) => strength),
    });
    expect([stop, await client.faults.saved()]).toEqual([undefined, []]);
  });

  test('Ctrl+C stops the active fault and takes back the rest', async () => {
    const { lab, client, plan, stop } = await submitted();
    const { now } = await client.gameDay.status();
    lab.advance((plan.slots[0].start - now) / 1000 + 10);
    await eventually(() => said).toContain('[1/2]');
    expect(await stop()).toMatchObject({
      stop: { code: 'campaign-interrupted' },
      labels: [{ id: plan.slots[0].fault.name, duration: 10 }],
    });
    expect((await client.gameDay.status()).active).toEqual([]);
    expect(await client.faults.saved()).toEqual([]);
  });
});

async function sentToRealServer() {
  vi.useFakeTimers({ toFake: ['Date'], now: (START + 3600) * 1000 });
  onTestFinished(() => void vi.useRealTimers());
  const client = await unmodified();
  const venue = await serverVenue(client, { before: 0, coolDown: 120_000 }, 20);
  const run = await begin(venue, LOADS);
  await eventually(() => said).toContain('Sent to');
  return { ...run, client };
}

test('on AIOpsArena, its nameless records get their ids, and nothing stays saved', async () => {
  const { client, plan, path, ended } = await sentToRealServer();
  for (const { start } of plan.slots) client.server.tick(start / 1000 + 40);
  vi.setSystemTime(plan.range.end + 120_000);
  await (await ended).save(NEVER);
  const rows = labelsOf(plan).flatMap((label) => label.pods.map(() => label));
  expect(await labelsIn(path)).toMatchObject({
    timestamp: rows.map(({ start }) => start / 1000 + 40),
    fault_id: rows.map(({ id }) => id),
  });
  expect(await client.faults.saved()).toEqual([]);
});

test('on AIOpsArena, Ctrl+C labels no fault that may not have fired, and a failed save keeps the labels', async () => {
  const { client, plan, path, stop } = await sentToRealServer();
  const [first, second] = plan.slots;
  client.server.tick(first.start / 1000 + 40);
  vi.setSystemTime(second.start + 10_000);
  const ran = await stop();
  expect(ran.plan.slots.map(({ state }) => state)).toEqual(['scheduled', 'cancelled']);
  await expect(ran.save(AbortSignal.abort())).rejects.toThrow();
  expect(said).toContain(`The labels are in ${path}.groundtruth.json`);
  expect(readFileSync(`${path}.groundtruth.json`, 'utf8')).toContain(first.fault.name);
});

test("a campaign starts by AIOpsArena's clock, and not by ours", async () => {
  const client = await unmodified();
  vi.spyOn(client, 'now').mockReturnValue(Date.now() + 3_600_000);
  const { start } = await serverVenue(client, { before: 0 });
  expect(start).toBeGreaterThan(Date.now() + 3_600_000);
});

test('simulations of two seeds share no time', () => {
  const [one, other] = [1, 2].map((seed) => simulatedVenue({ seed }).start);
  expect([one, other - one]).toEqual([Date.UTC(2025, 0, 6, 9), 2 * 86_400_000]);
});

describe.skipIf(IS_WINDOWS)('on a target', () => {
  async function onTarget({ coolDown = 0, maxWait = 60_000, ...changes } = {}, prepare) {
    const system = await startProcessTarget(scratchFolder());
    onTestFinished(system.end);
    await prepare?.(system);
    const home = { data: scratchFolder() };
    const open = openTarget(await readTarget(system.path), { secrets: {}, home });
    const venue = await targetVenue(open, { before: 0, settle: 0, coolDown, maxWait });
    const freezes = {
      templates: ['command:freeze'],
      services: ['worker'],
      repeats: 2,
      duration: 1,
    };
    return { ...system, open, ...(await begin(venue, { ...freezes, coolDown: 0, ...changes })) };
  }
  const results = ({ plan }) => plan.slots.map(({ ending, state }) => ending?.result ?? state);

  test('it waits for the probes, and labels what was observed', async () => {
    const { web, worker, plan, path, ended } = await onTarget({}, ({ web }) => web.answer(500));
    await eventually(() => said).toContain('Waiting for the probe "front page"');
    expect(worker.isFrozen()).toBe(false);
    const healed = Date.now();
    await web.answer(200);
    const run = await ended;
    const [first, second] = run.labels;
    expect(results(run)).toEqual(['completed', 'completed']);
    expect(first.start).toBeGreaterThanOrEqual(healed);
    expect(second.start).toBeGreaterThanOrEqual(first.start + first.duration * 1000);

    const kept = JSON.parse(readFileSync(`${path}.groundtruth.json`, 'utf8'));
    await run.save(NEVER);
    expect(await labelsIn(path)).toEqual(kept);
    expect(kept.fault_id).toEqual(labelsOf(plan).map(({ id }) => id));
    expect(existsSync(`${path}.groundtruth.json`)).toBe(false);
  });

  test('it gives up when the probes go on failing', async () => {
    const run = await (await onTarget({ maxWait: 0 }, ({ web }) => web.answer(500))).ended;
    expect(results(run)).toEqual(['refused', 'cancelled']);
    expect(run).toMatchObject({ labels: [], stop: { code: 'campaign-unhealthy' } });
  });

  test('a fault that never took hold is no label, and the campaign goes on', async () => {
    const run = await (await onTarget({ templates: ['command:broken'] })).ended;
    expect([results(run), run.labels, run.stop]).toEqual([['failed', 'failed'], [], undefined]);
  });

  test('a fault that cannot be undone ends it', async () => {
    const { ended, jam } = await onTarget({ templates: ['command:sticky'] }, (one) =>
      one.jam(true),
    );
    const run = await ended;
    jam(false);
    expect(run.stop.code).toBe('faults-still-in-place');
    expect(results(run)[1]).toBe('cancelled');
  });

  test('another process ends it between two faults', async () => {
    const { open, path, ended } = await onTarget({ coolDown: 600_000 });
    await eventually(() => existsSync(`${path}.groundtruth.json`)).toBe(true);
    const others = () => new RunningCampaigns(open.faultsFolder).stopOthers();
    expect((await others()).names).toEqual(['trial']);
    expect(results(await ended)).toEqual(['completed', 'cancelled']);
    expect((await others()).names).toEqual([]);
  });
});
