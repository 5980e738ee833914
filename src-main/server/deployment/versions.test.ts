import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readZip } from '../../client/testing/zips';
import { scratchFolder } from '../../testing/files';
import {
  detector,
  eventually,
  failure,
  RECENT,
  startEvaluationLab,
  TYPE,
  zipOf,
} from '../testing/evaluationLab';

const ENTRY = 'algorithm_app/algorithm.py';
const NEXT = { asNewVersion: true };

/** Alarms in the steps from `first` on, and prints what it was given. */
const tunable = (edition) => ({
  ...detector(
    [
      `print("edition ${edition}", os.environ["ARENA_PARAMS"])`,
      'first = json.loads(os.environ["ARENA_PARAMS"])["first"]',
      'return {"start": int(os.environ["ARENA_RANGE_START"]), "step": 30, "y_pred": [0] * first + [1, 1]}',
    ].join('\n'),
  ),
  'config.yaml': 'blind: true\nparams:\n  first: {type: int, default: 0, max: 4}\n  note: none',
});

test('a new version keeps earlier results, the deployment and the old code', async () => {
  const lab = await startEvaluationLab({ allowUnconfined: true });
  const zips = [await zipOf(tunable('one')), await zipOf(tunable('two'))];
  const id = await lab.deploy('mine', zips[0], { memoryGigabytes: 3, timeLimit: 77 });
  const early = await lab.submit('mine', { range: RECENT, start: RECENT.end + 60_000 });

  await expect(lab.upload('mine', zips[1])).rejects.toMatchObject(failure('algorithm-exists'));
  for (const [name, source, settings, code] of [
    ['mine', zips[1], { type: 'rca' }, 'version-differs'],
    ['mine', zips[1], { isSplit: true }, 'version-differs'],
    ['chance-detector', zips[1], {}, 'version-of-built-in'],
    ['mine', { [ENTRY]: 'import not_installed' }, {}, 'module-missing'],
  ]) {
    await expect(lab.upload(name, source, { ...NEXT, ...settings })).rejects.toMatchObject({
      code,
    });
  }
  expect(await lab.upload('Mine', zips[1], NEXT)).toBe(id);
  const { container, details } = await lab.named('mine');
  expect([container.memoryGigabytes, details.deployment.timeLimit]).toEqual([3, 77]);
  expect(details.versions.map(({ version }) => version)).toEqual([1, 2]);

  const late = await lab.submit('mine', { range: RECENT, params: { note: '"延迟" $HOME' } });
  lab.advance(60);
  const [first, second] = [await lab.ended(early), await lab.ended(late)];
  expect(first).toMatchObject({ version: 1, packageHash: details.versions[0].packageHash });
  expect(first.log).toContain('edition one {"first":0,"note":"none"}');
  expect(second).toMatchObject({ version: 2, params: { first: 0, note: '"延迟" $HOME' } });
  expect(second.log).toContain('edition two {"first":0,"note":"\\"延迟\\" $HOME"}');

  for (const [name, choice, code] of [
    ['mine', { version: 3 }, 'version-not-found'],
    ['mine', { params: { first: 5 } }, 'param-too-large'],
    ['chance-detector', { params: { first: 1 } }, 'params-built-in'],
  ]) {
    await expect(lab.submit(name, { range: RECENT, ...choice })).rejects.toMatchObject({ code });
  }
  expect((await lab.tasks.list(1, 10)).total).toBe(2);

  const saved = join(scratchFolder(), 'saved.zip');
  await lab.exports.algorithmPackage({ id, version: 2 }, saved);
  expect(readFileSync(saved)).toEqual(readFileSync(zips[1]));
  // An earlier release kept only the unpacked files.
  rmSync(join(lab.dataDir, 'algorithms', String(id), 'package.zip'));
  await lab.exports.algorithmPackage({ id, version: 1 }, saved);
  expect(await readZip(saved)).toEqual(tunable('one'));

  await lab.algorithms.removeContainer('mine');
  expect((await lab.named('mine')).details.lastDeployment).toEqual({
    cpus: 1,
    memoryGigabytes: 3,
    timeLimit: 77,
    diskGigabytes: 10,
    processes: 1024,
    buildEnvironment: false,
  });
});

test('each version has its own model, also after a restart', async () => {
  const learner = (edition) => ({
    'config.yaml': 'blind: true',
    [ENTRY]: `import os
class Algorithm:
    def __init__(self, user): pass
    def train(self): open("model", "w").write("${edition} " + os.environ["ARENA_PARAMS"])
    def test(self): raise ValueError(open("model").read() if os.path.exists("model") else "untrained")`,
  });
  const before = await startEvaluationLab({ allowUnconfined: true });
  const id = await before.deploy('learner', learner('one'), { isSplit: true });
  const training = { range: RECENT, params: { depth: 2 } };
  await before.ended(await before.algorithms.train(id, 'learn', training));
  await before.upload('learner', learner('two'), { ...NEXT, isSplit: true });
  await before.close();

  const lab = await startEvaluationLab({ allowUnconfined: true, dataDir: before.dataDir });
  const ids = [];
  for (const version of [1, 2]) ids.push(await lab.submit('learner', { range: RECENT, version }));
  expect(
    (await Promise.all(ids.map(lab.ended))).map(({ failure }) => failure.params.reason),
  ).toEqual(['ValueError: one {"depth":2}', 'ValueError: untrained']);
});

test('one record ranks several values of a parameter, and several versions', async () => {
  const lab = await startEvaluationLab({ allowUnconfined: true });
  const id = await lab.deploy('mine', tunable('one'));
  // The fault fills the steps 3 and 4 of 6.
  await lab.leaderboard.createDataset('frozen', await lab.withFaults({}));
  const [{ id: datasetId }] = await lab.collected();
  const form = { name: 'sweep', typeId: TYPE.anomaly, datasetId, algorithmIds: [id] };
  const create = (sweep) =>
    lab.leaderboard.createRecord({ ...form, variants: { [id]: { sweep } } });
  await expect(create({ first: [1, 9] })).rejects.toMatchObject({ code: 'param-too-large' });
  await create({ first: [3, 2, 3] });
  await lab.upload('mine', tunable('two'), NEXT);
  await lab.leaderboard.addAlgorithms(1, [id]);
  await expect(lab.leaderboard.addAlgorithms(1, [id])).rejects.toThrow('these algorithms already');

  const rows = await lab.ranked(1);
  expect(
    rows.map(({ details, placings }) => [details.label, placings.point_based_f1.place]),
  ).toEqual([
    ['mine v1 (first=3)', 1],
    ['mine v1 (first=2)', 2],
    ['mine v2', 3],
  ]);
  expect(await lab.leaderboard.records(TYPE.anomaly)).toMatchObject([
    { id: 1, algorithmIds: [id], runCount: 3 },
  ]);

  await lab.leaderboard.reevaluate(1, id, rows[0].details.taskId);
  const again = (await lab.ranked(1)).map(({ details }) => details);
  expect(again.slice(0, 2)).toEqual([rows[1].details, rows[2].details]);
  expect(again[2]).toMatchObject({ version: 1, params: { first: 3 } });
});

test.each([
  ['cancelling', (lab) => lab.algorithms.cancelCheck('stuck')],
  ['deleting the algorithm', (lab) => lab.algorithms.remove('stuck')],
])('%s ends a deployment check that hangs', async (_name, end) => {
  const lab = await startEvaluationLab({ allowUnconfined: true, bubblewrap: 'no-such-program' });
  const pidFile = join(scratchFolder(), 'pid');
  const source = `import os, time
with open(${JSON.stringify(pidFile)}, "w") as file: file.write(f"{os.getpid()}.")
time.sleep(600)`;
  const outcome = lab.deploy('stuck', { [ENTRY]: source }).catch((error) => error);
  const pid = await eventually(() => Number(/^\d+(?=\.)/.exec(readFileSync(pidFile, 'utf8'))[0]));
  expect((await lab.named('stuck')).details.isChecking).toBe(true);

  await end(lab);
  expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  expect(await outcome).toMatchObject(failure('cancelled'));
  expect((await lab.named('stuck'))?.container ?? null).toBeNull();
});
