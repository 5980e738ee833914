import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { labelOf, slotWindow } from '@contract/faults/campaigns';
import { auditLabels } from '@contract/faults/labelAudit';
import { shopPlan } from '@contract/testing/campaigns';
import { expect, test } from 'vitest';
import { runQuery } from '../library/queries';
import { storeOfPaths } from '../library/testing/stores';
import { between, START as LAB_NOW, startTestLab } from '../server/testing/lab';
import { clientOf, failure, unmodified } from '../client/testing/clients';
import { START } from '../client/testing/unmodifiedServer';
import { readZip } from '../client/testing/zips';
import { scratchFolder } from '../testing/files';
import { rangeRun, saveDataset, simulateDataset } from './datasets';

const MINUTE = 60_000;

function sentPlan(changes) {
  const plan = shopPlan(changes);
  return { ...plan, slots: plan.slots.map((slot) => ({ ...slot, state: 'scheduled' })) };
}
function fileFor(simulated) {
  const folder = scratchFolder();
  const source = { name: 'Test', url: 'http://127.0.0.1', simulated };
  return { folder, source, path: join(folder, 'set.zip'), now: START * 1000 };
}
async function labClient() {
  const lab = await startTestLab();
  return { lab, client: clientOf(lab, { credential: { scheme: 'apikey', secret: lab.apiKey } }) };
}

test('a data set covers what has run, and nothing that was cancelled', () => {
  const plan = sentPlan();
  const { range, slots } = plan;
  expect(rangeRun(plan, slots[0].start)).toBeNull();
  expect(rangeRun(plan, slots[1].start + 1500)).toEqual({ ...range, end: slots[1].start + 1000 });
  expect(rangeRun(plan, range.end + MINUTE)).toEqual(range);
  slots[3].state = 'cancelled';
  expect(rangeRun(plan, range.end + MINUTE)).toEqual({ ...range, end: slots[3].start });
});

test("HTTP faults that AIOpsArena leaves out reach the data set's labels, marked unconfirmed", async () => {
  // The server has recorded a CPU fault on emailservice at its second minute.
  const shared = { services: ['emailservice'], duration: 120 };
  const plan = sentPlan({ ...shared, templates: ['cpu'], start: (START + 60) * 1000 });
  const abort = { ...shared, templates: ['http-abort'], start: (START + 180) * 1000 };
  // The server aims the second at the wrong port, so that gets no label.
  for (const service of ['cartservice', 'emailservice']) {
    plan.slots.push(...sentPlan({ ...abort, services: [service] }).slots);
  }
  const file = fileFor(false);
  await saveDataset(await unmodified(), { ...file, plan, range: plan.range, lacksHttp: true });

  expect(JSON.parse((await readZip(file.path))['groundtruth/groundtruth.json'])).toEqual({
    timestamp: [60, 60, 180, 180, 180].map((offset) => START + offset),
    service: [...Array(2).fill('emailservice'), ...Array(3).fill('cartservice')],
    cmdb_id: [
      'emailservice-0',
      'emailservice-1',
      'cartservice-0',
      'cartservice-1',
      'cartservice-2',
    ],
    failure_type: ['cpu', 'cpu', 'http-abort', 'http-abort', 'http-abort'],
    duration: Array(5).fill(120),
    unconfirmed: [false, false, true, true, true],
    fault_id: [1, 1, 3, 3, 3].map((minute) => `trial-250301-080${minute}-001`),
    fault_strength: [...Array(2).fill({ workers: 1, load: 80 }), {}, {}, {}],
  });
  const store = await storeOfPaths([file.path]);
  const { faults, manifest, problems, simulated } = store.summary;
  expect({ problems, simulated }).toEqual({ problems: [], simulated: false });
  expect(
    auditLabels({ slots: manifest.campaign.slots, recorded: faults, now: Infinity }),
  ).toMatchObject([
    { status: 'recorded', differences: ['pods'] },
    { status: 'unconfirmed' },
    { status: 'missing' },
  ]);

  const window = { start: START * 1000, end: (START + 240) * 1000 };
  const { coverage } = await runQuery(store, 'labelCheck', { window, otherWindows: [] }, {});
  expect(coverage).toEqual({ logs: 0.5, traces: 0.25, metrics: 1 });
});

test('the lab simulates a future campaign into a labelled archive, and keeps no trace of it', async () => {
  const { lab, client } = await labClient();
  const start = Date.UTC(2025, 5, 1, 9);
  const plan = shopPlan({
    templates: ['http-abort'],
    services: ['cartservice'],
    controls: 1,
    start,
  });
  const file = fileFor(true);
  const shares = [];
  const onProgress = ({ done, total }) => shares.push(Math.round((100 * done) / total));
  await simulateDataset(client, { ...file, plan }, { onProgress });
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(shares.at(-1)).toBeGreaterThan(70);
  expect(shares.at(-1)).toBeLessThan(100);

  const store = await storeOfPaths([file.path]);
  const [faulty, control] = plan.slots.toSorted((a, b) => !a.fault - !b.fault);
  const { name, ...label } = labelOf(faulty);
  expect(store.summary).toMatchObject({
    faults: [label],
    problems: [],
    manifest: { source: { simulated: true }, campaign: { name: 'trial', seed: 1 } },
  });
  const check = (slot) =>
    runQuery(
      store,
      'labelCheck',
      { window: slotWindow(slot), otherWindows: [slotWindow(faulty)] },
      {},
    );
  const coverage = { logs: 1, traces: 1, metrics: 1 };
  expect(await check(faulty)).toEqual({ coverage, verdict: 'effect', topSuspect: 'cartservice' });
  expect(await check(control)).toEqual({ coverage, verdict: 'no-effect', topSuspect: null });
  expect(await client.faults.saved()).toEqual([]);
  expect((await lab.get('/chaosmesh/get', between(LAB_NOW, start / 1000 + 3600))).data).toEqual({
    ground_truth: [],
  });
});

test('a cancelled simulation leaves no file, and one of over a day is refused', async () => {
  const { client } = await labClient();
  const file = fileFor(true);
  const stop = new AbortController();
  const context = { signal: stop.signal, onProgress: ({ done }) => done > 1e5 && stop.abort() };
  await expect(
    simulateDataset(client, { ...file, plan: sentPlan() }, context),
  ).rejects.toMatchObject(failure('cancelled'));
  const plan = sentPlan({ repeats: 125 });
  await expect(simulateDataset(client, { ...file, plan })).rejects.toThrow(/at most/);
  expect(readdirSync(file.folder)).toEqual([]);
});
