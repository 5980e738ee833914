import { execFileSync } from 'node:child_process';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, inject, test, vi } from 'vitest';
import { parse } from 'yaml';
import { groundTruthJson, T0, zipBytes } from '../../library/testing/exports';
import { unzip } from '../../server/testing/zips';
import { scratchFolder } from '../../testing/files';
import { IS_WINDOWS } from '../../testing/systems';
import { describeEnvironment } from '../environments';
import { terminalTables } from '../statistics';
import { openResults, readStudy, reproduce, runStudy, writeBundle } from '.';
import { hashEngine } from './hashes';
import { below, GUESSER, labelledLogs, packageOf, writeFiles } from './testing/project';

// The tests share one project and one results folder, so that its data is prepared once.
const project = mkdtempSync(join(tmpdir(), 'arena-test-'));
const out = join(project, 'mine', 'results');
const RUNNER = { jobScript: inject('jobScript'), allowUnconfined: true };
const MINE = { name: 'mine', package: 'mine', params: { guess: 'cart' } };

beforeAll(async () => {
  vi.stubEnv('ARENA_HOME', join(project, 'home'));
  writeFiles(project, {
    'shop.zip': await zipBytes(labelledLogs(['cart', 'cart', 'cart', 'ledger'])),
    ...below('mine', GUESSER),
  });
});
afterAll(() => {
  vi.unstubAllEnvs();
  rmSync(project, { recursive: true, force: true });
});

function studyOf(members) {
  const study = { version: 1, type: 'rca', datasets: ['shop.zip'], algorithms: [MINE], ...members };
  writeFiles(project, { 'study.yaml': JSON.stringify(study) });
  return readStudy(join(project, 'study.yaml'));
}

const run = async (members, options) =>
  runStudy(await studyOf(members), { ...RUNNER, out, ...options });

const firstPlaces = ({ runs }) => runs.map(({ scores }) => scores?.accuracy_at_k['accuracy@1']);
const reused = ({ runs }) => runs.map(({ cached }) => cached);
const textOf = (path) => readFileSync(join(out, path), 'utf8');

test('shards that run together cover the grid once, and a last run merges them', async () => {
  const sweep = { guess: ['cart', 'ledger'] };
  const algorithms = [{ builtin: 'diagnosis' }, { package: 'mine', sweep }];
  const study = await studyOf({ algorithms });
  const shards = await Promise.all(
    [0, 1].map((index) => runStudy(study, { ...RUNNER, out, shard: { index, count: 2 } })),
  );
  expect(shards.map(reused)).toEqual([[false], [false, false]]);
  expect(readdirSync(join(out, '.arena-study/data'))).toHaveLength(1);
  await expect(openResults(out)).rejects.toThrow('without --shard');

  const results = await run({ algorithms });
  expect(results.runs).toMatchObject([
    { algorithm: 'diagnosis', params: {}, seed: 0, dataset: 'shop.zip', status: 'finished' },
    { algorithm: 'mine', params: { guess: 'cart' }, seconds: expect.any(Number) },
    { algorithm: 'mine', params: { guess: 'ledger' } },
  ]);
  expect(reused(results)).toEqual([true, true, true]);
  expect(firstPlaces(results).slice(1)).toEqual([75, 25]);
  expect(results.datasets).toMatchObject([{ label: 'shop', faults: 4, warnings: { en: [] } }]);
  expect(JSON.parse(textOf(results.runs[2].predictionsPath))[0].top1).toBe('ledger');
  expect(await openResults(out)).toMatchObject(results);
  expect(readdirSync(join(out, 'report')).join()).toMatch(/scores\.tex.*\.svg/);
});

test('a run is reused whatever its name, its packing or the leftovers beside its code', async () => {
  const mine = writeFiles(join(project, 'mine'), {
    'algorithm_app/__pycache__/algorithm.pyc': 'x',
    '.git/HEAD': 'x',
    'env/pyvenv.cfg': 'x',
    'slurm-12_3.out': 'x',
    'paper-bundle.zip': 'x',
  });
  symlinkSync('..', join(mine, 'algorithm_app/loop'));
  writeFiles(project, {
    'mine.zip': await zipBytes(below('top', GUESSER)),
    ...below('noted', { ...GUESSER, 'paper/draft.tex': 'x' }),
  });
  writeFiles(out, { 'report/notes.txt': 'mine' });
  const algorithms = [
    MINE,
    { ...MINE, name: 'zipped', package: 'mine.zip' },
    { ...MINE, name: 'noted', package: 'noted', ignore: ['*.tex'] },
  ];
  expect(reused(await run({ algorithms }))).toEqual([true, true, true]);
  // The chart of the earlier sweep has gone, and the user's file has not.
  expect(readdirSync(join(out, 'report')).filter((name) => /svg|txt/.test(name))).toEqual([
    'notes.txt',
  ]);
});

test('other code or another seed runs anew', async () => {
  const algorithms = [MINE, { ...MINE, name: 'noted', package: 'noted' }];
  expect(reused(await run({ algorithms }))).toEqual([true, false]);
  writeFiles(out, { '.arena-study/code/notes.txt': 'not ours' });
  expect(reused(await run({ seeds: [0, 7] }))).toEqual([true, false]);
  expect(readdirSync(join(out, '.arena-study/code'))).toEqual([expect.any(String), 'notes.txt']);
});

test('any change in the built program changes the hash of the engine', async () => {
  const builds = ['a', 'b'].map((text) =>
    writeFiles(scratchFolder(), { 'job.js': '', 'x.js': text }),
  );
  const [one, other] = await Promise.all(builds.map((build) => hashEngine(join(build, 'job.js'))));
  expect(one).not.toBe(other);
});

test.skipIf(IS_WINDOWS)('a newly installed Python package runs it anew', async () => {
  execFileSync('python3', ['-m', 'venv', '--without-pip', join(project, 'venv')]);
  const algorithms = [{ ...MINE, python: 'venv/bin/python' }];
  await run({ algorithms });
  const [version] = readdirSync(join(project, 'venv/lib'));
  writeFiles(join(project, 'venv/lib', version, 'site-packages'), {
    'extra-1.0.dist-info/METADATA': 'Name: extra\nVersion: 1.0\n',
  });
  const results = await run({ algorithms });
  expect(reused(results)).toEqual([false]);
  expect(results.algorithms[0].environment.pip).toEqual(['extra==1.0']);

  const origin = { url: pathToFileURL(join(project, 'lib')), dir_info: { editable: true } };
  writeFiles(join(project, 'venv/lib', version, 'site-packages'), {
    'extra-1.0.dist-info/direct_url.json': JSON.stringify(origin),
  });
  const keyWith = async (code) => {
    writeFiles(project, { 'lib/extra/model.py': code });
    return (await describeEnvironment(join(project, 'venv/bin/python'))).key;
  };
  expect(await keyWith('a = 1')).not.toBe(await keyWith('a = 2'));
});

test('a failed run stops no other and is tried again; a package may use the labels', async () => {
  const row = '{**{f"top{place}": one for place in range(1, 6)}, "groundtruth": one}';
  const rows = `json.dumps([${row} for one in self.culprits()])`;
  writeFiles(project, below('labelled', packageOf({ run: `return ${rows}` }, '')));
  const algorithms = [
    { name: 'unset', package: 'mine' },
    { package: 'labelled' },
    { ...MINE, python: 'absent/python' },
  ];
  const results = await run({ algorithms });
  expect(results.runs).toMatchObject([
    { status: 'failed', scores: null, failure: { code: 'run-raised' }, predictionsPath: null },
    { status: 'finished', judgement: { blind: false } },
    { status: 'failed', failure: { code: 'interpreter-unusable' } },
  ]);
  expect(firstPlaces(results)[1]).toBe(100);
  expect(textOf(results.runs[0].logPath)).toContain("KeyError: 'guess'");
  expect(reused(await run({ algorithms }))).toEqual([false, true, false]);
});

test('a split package learns from the named data, and training on the tested data is marked', async () => {
  const learner = packageOf({
    train: 'json.dump(self.culprits()[0], open("model.json", "w"))',
    test: 'return self.answer(json.load(open("model.json")))',
  });
  writeFiles(project, {
    ...below('learner', learner),
    ...below('earlier', labelledLogs(['ledger'], T0 - 3600)),
  });
  const algorithms = [{ package: 'learner' }];
  await expect(run({ algorithms })).rejects.toThrow('shop.zip has no training data');
  const datasets = ['shop.zip', { name: 'leaky', path: 'shop.zip', train: 'shop.zip' }];
  const results = await run({ algorithms, datasets, train: 'earlier' });
  expect(firstPlaces(results)).toEqual([25, 75]);
  expect(results.runs.map(({ training }) => training)).toMatchObject([
    { dataset: 'earlier', overlaps: false },
    { dataset: 'shop.zip', overlaps: true },
  ]);
});

test('rejected rows and labels outside the telemetry are in the notes', async () => {
  writeFiles(join(project, 'torn'), {
    ...labelledLogs([]),
    'kpi_cpu.csv': `timestamp,cmdb_id,kpi_name,value\n${T0},cart-0,cpu,1\nnever,cart-0,cpu,2\n`,
    'groundtruth.json': groundTruthJson(
      [120, 86_400].map((at) => ({ time: T0 + at, pod: 'cart-0' })),
    ),
  });
  const notes = terminalTables(await run({ datasets: ['torn'] }))[0].notes.join('\n');
  for (const text of [notes, textOf('report/scores.md')]) {
    expect(text).toMatch(/torn: Problems in the input: \d+; rows rejected: 1\./);
    expect(text).toContain('outside the telemetry: 1.');
  }
});

test('what would spoil every run is refused before the first', async () => {
  writeFiles(project, {
    ...below('unlabelled', labelledLogs([])),
    ...below('declared', { ...GUESSER, 'config.yaml': 'params: { top: 5 }' }),
  });
  const onProgress = ({ stage }) => expect(stage).not.toBe('runs');
  for (const [members, options, message] of [
    [
      { datasets: ['shop.zip', 'unlabelled'] },
      {},
      /datasets\[1\]: unlabelled has no labelled fault/,
    ],
    [{ algorithms: [{ package: 'unlabelled' }] }, {}, 'lacks algorithm_app/algorithm.py'],
    [{ algorithms: [{ package: 'declared', sweep: { top: [1, 'x'] } }] }, {}, 'sweep.top[1]: The'],
    [{ datasets: ['.'] }, {}, 'be read as data'],
    [{}, { report: { rankBy: 'f1_macro' } }, 'f1_macro'],
    [{}, { bubblewrap: 'absent', allowUnconfined: false }, '--allow-unconfined'],
    [{}, { out: join(project, 'study.yaml') }, 'is a file'],
  ]) {
    await expect(run(members, { ...options, onProgress })).rejects.toThrow(message);
  }
});

test("a folder whose own files are in a study's way is left as it is", async () => {
  const folder = writeFiles(scratchFolder(), { 'results.json': '{"mine": 1}' });
  await expect(run({}, { out: folder })).rejects.toThrow('results.json that no study wrote');
  expect(readdirSync(folder)).toEqual(['results.json']);
});

test('cancelling ends the runs, and keeps the last results', async () => {
  const before = textOf('results.json');
  const cancel = new AbortController();
  const onProgress = ({ run: ended }) => ended && cancel.abort();
  const algorithms = [MINE, { ...MINE, name: 'slow', params: { wait: 600 } }];
  const running = run({ algorithms }, { signal: cancel.signal, onProgress, jobs: 2 });
  await expect(running).rejects.toThrow(/abort|cancel/i);
  expect(textOf('results.json')).toBe(before);
  expect(readdirSync(join(out, '.arena-study/scratch'))).toEqual([]);
});

test('the first format of the results still opens, and gives its tables', async () => {
  const frozen = readFileSync('src-main/storage/fixtures/study-results.v1.json');
  const results = await openResults(writeFiles(scratchFolder(), { 'results.json': frozen }));
  expect(firstPlaces(results)).toEqual([75]);
  expect(terminalTables(results)[0].rows[0]).toContain('75.0');
});

describe('a bundle', () => {
  const bare = join(project, 'sent', 'bare.zip');
  const textsOf = async (path) =>
    Object.fromEntries(
      Object.entries(await unzip(readFileSync(path))).map(([name, { text }]) => [name, text]),
    );

  beforeAll(async () => {
    await run({ limits: { memory: '1g', time: '5m' } }, { limits: { memory: '2g' } });
    writeFiles(project, { 'sent/letter.txt': '' });
    await writeBundle(out, bare, { withData: false });
  });

  test('without its data, names the data set and the numbers that differ', async () => {
    await expect(reproduce(bare, RUNNER)).rejects.toThrow('Put shop.zip beside it');
    const other = writeFiles(scratchFolder(), {
      'shop.zip': await zipBytes(labelledLogs(['cart', 'ledger'])),
    });
    const outcome = await reproduce(bare, { ...RUNNER, data: [other] });
    expect(outcome).toMatchObject({
      matches: false,
      datasets: [{ name: 'shop.zip', matches: false }],
      packages: [{ name: 'mine', matches: true }],
      environments: [{ algorithm: 'mine', differences: [] }],
    });
    expect(outcome.runs[0].numbers).toContainEqual({
      indicator: 'accuracy_at_k',
      field: 'accuracy@1',
      expected: 75,
      found: 50,
      matches: false,
    });
  });

  test('holds the limits that the command gave', async () => {
    const { limits } = parse((await textsOf(bare))['study.yaml']);
    expect(limits).toEqual({ memory: '2g', time: '5m' });
  });

  test("may not name its reader's files or programs", async () => {
    const files = await textsOf(bare);
    for (const [from, to] of [
      ['split:', 'python: python3\n    split:'],
      ['code/1-mine', join(project, 'mine')],
    ]) {
      const changed = { ...files, 'study.yaml': files['study.yaml'].replace(from, to) };
      const folder = writeFiles(scratchFolder(), { 'b.zip': await zipBytes(changed) });
      await expect(reproduce(join(folder, 'b.zip'), RUNNER)).rejects.toThrow('outside the bundle');
    }
    for (const name of ['shop.zip', 'study.yaml']) {
      await expect(reproduce(join(project, name))).rejects.toThrow('is not the bundle');
    }
  });

  test('holds the code that ran, and refuses data that has changed since', async () => {
    const path = join(project, 'sent', 'later.zip');
    writeFiles(project, { 'mine/config.yaml': 'edited' });
    await writeBundle(out, path);
    expect((await textsOf(path))['code/1-mine/config.yaml']).toBe('blind: true');
    await expect(writeBundle(out, join(project, 'shop.zip'))).rejects.toThrow(
      'what the study reads',
    );

    rmSync(path);
    writeFiles(project, { 'shop.zip': 'other' });
    await expect(writeBundle(out, path)).rejects.toThrow('shop.zip has changed');
    expect(existsSync(path)).toBe(false);
  });
});
