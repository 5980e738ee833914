import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeFailure } from '@contract/failure';
import { describe, expect, test } from 'vitest';
import { storeOfPaths } from '../../library/testing/stores';
import { scratchFolder } from '../../testing/files';
import {
  detector,
  failure,
  RECENT,
  startEvaluationLab,
  TYPE,
  zipOf,
} from '../testing/evaluationLab';
import { PLATFORM_PACKAGE } from '../testing/platformPackage';

const ENTRY = 'algorithm_app/algorithm.py';
const MEMORY = { fault_type: 'stress', selected_template: 'memory', size: '80%' };
const ON_EMAIL = { app: 'emailservice', pods: ['emailservice-0', 'emailservice-1'] };
const WITH_YAML = ['/usr/bin/python3', '/usr/local/bin/python3'].find(
  (python) => spawnSync(python, ['-c', 'import yaml']).status === 0,
);

const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text]));

async function templateOf(lab, isSplit) {
  const path = join(scratchFolder(), 'template.zip');
  await lab.exports.algorithmTemplate(isSplit, path);
  return path;
}

describe('our templates', () => {
  test('the split one is imported, deployed, trained, and ranked after a restart', async () => {
    const first = await startEvaluationLab({ allowUnconfined: true });
    const range = await first.withFaults({}, { ...MEMORY, ...ON_EMAIL });
    const zip = await templateOf(first, true);
    const settings = { type: 'classification', isSplit: true, signals: ['metric'] };
    const id = await first.deploy('Mine', zip, settings);
    await first.leaderboard.createDataset('both', range);
    const [dataset] = await first.collected();
    const training = await first.algorithms.train(id, 'train', { datasetId: dataset.id });
    expect(await first.ended(training)).toMatchObject({ status: 'finished', indicator: null });
    await first.close();

    const lab = await startEvaluationLab({
      dataDir: first.dataDir,
      allowUnconfined: true,
      at: range.end / 1000,
    });
    const packageHash = createHash('sha256').update(readFileSync(zip)).digest('hex');
    expect((await lab.named('mine')).details).toMatchObject({
      blind: true,
      builtIn: false,
      packageHash,
      trained: { range, datasetName: 'both' },
    });
    const algorithmIds = [(await lab.named('chance-classifier')).id, id];
    const typeId = TYPE.classification;
    await lab.leaderboard.createRecord({ name: 'r', typeId, datasetId: dataset.id, algorithmIds });
    const [record] = await lab.leaderboard.records(typeId);
    const [chance, mine] = await lab.ranked(record.id);
    expect(mine).toMatchObject({
      byIndicator: { f1_micro: { f1_score: 1 } },
      placings: { f1_micro: { place: 1, medal: 'gold' } },
      details: { overlap: range, packageHash, datasetHash: dataset.details.hash, seed: 0 },
    });
    expect(mine.details.judgement.cases.map(({ answer }) => answer)).toEqual([['cpu'], ['memory']]);
    expect(chance.placings.f1_micro.medal).toBe('silver');
    const medals = await lab.leaderboard.medals(typeId);
    expect(medals.at(-1)).toMatchObject({
      algorithmName: 'mine',
      byIndicator: { f1_macro: { gold: 1, total: 1 } },
    });
  });

  test('the non-split one finds the faulty service', async () => {
    const lab = await startEvaluationLab({ allowUnconfined: true });
    const range = await lab.withFaults({});
    await lab.deploy('plain', await templateOf(lab, false), { type: 'rca', signals: ['metric'] });
    expect(await lab.run('plain', { range })).toMatchObject({
      scores: { 'accuracy@1': 100 },
      judgement: { level: 'service', blind: true },
    });
  });

  test('the sample data set opens as a simulated archive with one fault', async () => {
    const path = join(scratchFolder(), 'dataset.zip');
    await (await startEvaluationLab()).exports.sampleDataset(path);
    const { summary } = await storeOfPaths([path]);
    expect(summary).toMatchObject({ simulated: true, faults: [expect.anything()] });
    expect(Math.min(summary.logs.kept, summary.spans.kept, summary.metrics.kept)).toBeGreaterThan(
      0,
    );
  });
});

test.skipIf(!WITH_YAML)("a package built like the platform's own runs unchanged", async () => {
  const lab = await startEvaluationLab({ allowUnconfined: true });
  const range = await lab.withFaults({}, { ...MEMORY, ...ON_EMAIL });
  const zip = { '__MACOSX/project/._manage.py': 'x', ...within('project', PLATFORM_PACKAGE) };
  const id = await lab.deploy('theirs', zip, {
    type: 'rca',
    isSplit: true,
    interpreter: WITH_YAML,
  });
  expect((await lab.run('theirs', { range })).failure.params.reason).toMatch(/^FileNotFoundError/);

  const firstFault = { start: range.start, end: range.start + 120_000 };
  const training = await lab.ended(await lab.algorithms.train(id, 't', { range: firstFault }));
  expect(training.log).toContain('cleared');
  // It drops the last of three cases and invents a label, so its own rows would score 67.
  expect(await lab.run('theirs', { range })).toMatchObject({
    scores: { 'accuracy@1': expect.closeTo(33.33, 1) },
    overlap: firstFault,
    judgement: {
      blind: false,
      level: 'pod',
      ignoredRows: [{ label: 'invented-0', reason: 'unknown' }],
      scores: { reference: { accuracy_at_k: { 'accuracy@1': expect.closeTo(66.67, 1) } } },
    },
  });
});

test('a blind package finds no label when tested, nor anything of an earlier test', async () => {
  const source = `import glob
class Algorithm:
    def __init__(self, user):
        names = [name.replace(user, "USER") for name in glob.glob("**/*.*", recursive=True)]
        print("files", *sorted(names))
        self.folder = f"algorithm_app/experiment/{user}/origin_data"
    def train(self): open("algorithm_app/experiment/model.txt", "w")
    def test(self):
        open("algorithm_app/experiment/note.txt", "w")
        for path in glob.glob(self.folder + "/cases.json"): print(open(path).read())`;
  const lab = await startEvaluationLab({ allowUnconfined: true });
  const range = await lab.withFaults({});
  const files = { ...detector(), [ENTRY]: source };
  const data = 'algorithm_app/experiment/USER/origin_data';
  const logs = [`${data}/log/log.csv`, `${data}/parquet/logs.parquet`];
  const seen = ({ log }) => /files \S+ (.*) config.yaml/.exec(log)[1].split(' ');

  const id = await lab.deploy('rca', files, { type: 'rca', isSplit: true });
  const training = await lab.ended(await lab.algorithms.train(id, 't', { range }));
  expect(seen(training)).toEqual([`${data}/groundtruth/groundtruth.json`, ...logs]);
  for (const run of [await lab.run('rca', { range }), await lab.run('rca', { range })]) {
    const model = 'algorithm_app/experiment/model.txt';
    expect(seen(run)).toEqual([`${data}/cases.json`, ...logs, model]);
    expect(run.log).toContain(
      `[{"case":"case-1","timestamp":${range.start / 1000 + 90},"duration":60}]`,
    );
  }
  await lab.deploy('anomaly', files, { isSplit: true });
  expect(seen(await lab.run('anomaly', { range }))).toEqual(logs);
});

test('labels that cannot be checked make a score self-reported', async () => {
  const lab = await startEvaluationLab({ allowUnconfined: true });
  const files = detector('return {"y_true": [1] * 8, "y_pred": [1] + [0] * 7}');
  await lab.deploy('own', { [ENTRY]: files[ENTRY] });
  const run = await lab.run('own', { range: RECENT });
  expect(run.judgement).toMatchObject({ selfReported: true, cases: [] });
  expect((await lab.get('/getTaskExecuteInfo', { id: run.taskId })).data.res).toEqual({
    precision: '1.00',
    recall: '0.12',
    f1_score: '0.22',
  });
});

describe('import', () => {
  /** yazl refuses to write such names, so they are put in afterwards. */
  async function withName(name) {
    const standIn = 'x'.repeat(name.length);
    const path = await zipOf({ ...detector(), [standIn]: 'text' });
    writeFileSync(path, readFileSync(path, 'latin1').replaceAll(standIn, name), 'latin1');
    return path;
  }
  const refused = (reason) => failure('import-failed', { reason: expect.stringMatching(reason) });

  test('says what is wrong with a zip, and keeps nothing of it', async () => {
    const lab = await startEvaluationLab();
    const notZip = join(scratchFolder(), 'page.zip');
    writeFileSync(notZip, '<html>');
    for (const [source, expected] of [
      [{ 'algorithm.py': '' }, failure('package-lacks', { reason: `${ENTRY}.` })],
      [notZip, refused(/^The upload/)],
      [{ ...within('a', detector()), ...within('b', detector()) }, refused(/more than one/)],
      [{ ...detector(), 'config.yaml': 'a: [' }, refused(/not YAML/)],
      [{ ...detector(), 'config.yaml': 'blind: "true"' }, refused(/true or false/)],
      [{ ...detector(), 'config.yaml/inner': '' }, refused(/used twice/)],
      [await withName('a/../../../escaped.txt'), refused(/not a safe path/)],
      [await withName('a\\..\\..\\escaped.txt'), refused(/not a safe path/)],
    ]) {
      const error = await lab.upload('bad', source).catch((thrown) => thrown);
      expect(error).toMatchObject(expected);
      expect(describeFailure(error, 'zh').replace('算法导入失败', '')).toMatch(/\p{Script=Han}/u);
    }
    expect(
      readdirSync(lab.dataDir, { recursive: true }).filter((name) => /[\\/]/.test(name)),
    ).toEqual([]);
  });

  test('takes any name once, and deleting removes its files', async () => {
    const lab = await startEvaluationLab();
    const name = '../<b>延迟';
    await lab.upload(name, { ...detector(), 'config.yaml': 'blind: yes\ndescription: Mine' });
    expect((await lab.named(name)).details).toMatchObject({
      blind: true,
      description: { zh: 'Mine' },
    });
    for (const taken of [name.toUpperCase(), 'chance-ranker']) {
      await expect(lab.upload(taken, detector())).rejects.toMatchObject(
        failure('algorithm-exists'),
      );
    }
    await lab.algorithms.remove(name);
    expect(readdirSync(join(lab.dataDir, 'algorithms'))).toEqual([]);
    await expect(lab.algorithms.remove('chance-ranker')).rejects.toMatchObject(
      failure('algorithm-built-in'),
    );
  });
});

test.each([
  ['import not_installed.part', 'module-missing', 'not_installed'],
  ['class Other: pass', 'package-lacks', 'the class Algorithm'],
  ['class Algorithm:\n    def train(self): pass', 'package-lacks', 'Algorithm.run()'],
  ['def broken(:', 'package-broken', 'SyntaxError'],
])('deploying %j is refused with %s', async (source, code, reason) => {
  const lab = await startEvaluationLab({ allowUnconfined: true });
  await expect(lab.deploy('bad', { [ENTRY]: source })).rejects.toMatchObject(
    failure(code, { reason: expect.stringContaining(reason) }),
  );
  expect((await lab.named('bad')).container).toBeNull();
});
