import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { reportFiles, summarizeStudy, terminalTables } from '.';
import { trivialBaseline } from '../checks';
import { judgeRun } from '../scoring';
import { AWKWARD_NAMES, compileLatex, HAS_LATEX } from '../scoring/testing/latex';
import { marks, row, T0 } from '../scoring/testing/results';
import { datasetOf, faultsOf, resultsOf, runOf } from './testing/results';
import scipy from './testing/scipyValues.json';

const later = { start: (T0 + 3600) * 1000, end: (T0 + 4500) * 1000 };
const [five, nine] = [datasetOf('five', 5, { range: later }), datasetOf('nine', 9)];
const firstPlace = (spreads) => spreads?.accuracy_at_k['accuracy@1'];
const filesOf = (results, options) =>
  Object.fromEntries(reportFiles(results, options).map(({ name, text }) => [name, text]));
const csv = (text) => parse(text, { bom: true, columns: true });
/** Deterministic algorithms on one data set. */
const repeated = (dataset, seeds, answers) =>
  resultsOf(
    [dataset],
    Object.entries(answers).flatMap(([name, ranks]) =>
      seeds.map((seed) => runOf(name, dataset, seed, ranks)),
    ),
  );

test("means, spreads and the test across data sets and seeds are SciPy's", () => {
  const { hits, means, sds, p } = scipy.study;
  const runs = hits.flatMap((byDataset, algorithm) =>
    byDataset.flatMap((bySeed, index) =>
      bySeed.map((ranks, seed) => runOf(`a${algorithm}`, [five, nine][index], seed + 1, ranks)),
    ),
  );
  const { rows, tests } = summarizeStudy(resultsOf([five, nine], runs.toReversed()));
  expect(rows.map(({ scores }) => firstPlace(scores))).toEqual(
    means.map((mean, index) => ({
      mean: expect.closeTo(mean, 10),
      sd: expect.closeTo(sds[index], 10),
    })),
  );
  expect(rows[0]).toMatchObject({ place: 1, seconds: 2, peakMemoryBytes: 3 * 2 ** 20 });
  expect(tests).toMatchObject({
    faults: 14,
    pairs: [{ p: expect.closeTo(p, 12), difference: expect.closeTo(means[0] - means[1], 10) }],
  });
});

test('more seeds of a deterministic algorithm are no more evidence', () => {
  const answers = { good: '11111', bad: '00000' };
  const [once, often] = [[1], [1, 2, 3, 4, 5, 6, 7, 8]].map((seeds) =>
    summarizeStudy(repeated(five, seeds, answers)),
  );
  expect(once.tests.pairs).toMatchObject([{ p: 1 / 16, wins: 5, verdict: 'too-few' }]);
  expect(often.tests).toEqual(once.tests);
  expect([once, often].map(({ rows }) => firstPlace(rows[0].scores).sd)).toEqual([null, 0]);
  expect(terminalTables(repeated(five, [1], answers))[1].notes[0]).toContain('at least 6');
});

test('nor is a copy of a data set', () => {
  const both = [five, datasetOf('copy', 5, { hash: five.hash })];
  const runs = both.flatMap((one) => [runOf('good', one, 1, '11111'), runOf('bad', one, 1, '0')]);
  const { tests } = summarizeStudy(resultsOf(both, runs));
  expect(tests).toMatchObject({ faults: 5, pairs: [{ p: 1 / 16 }], repeated: ['copy'] });
});

const duel = (datasets, good, bad, more) =>
  resultsOf(
    datasets,
    datasets.flatMap((one) => [
      runOf('good', one, 1, good(one), more),
      runOf('bad', one, 1, bad(one), more),
    ]),
  );
const rankers = (datasets) =>
  duel(
    datasets,
    ({ faults }) => '1'.repeat(faults),
    () => '0',
  );

test('nor is a fault that is in two data sets', () => {
  const part = datasetOf('part', 4);
  for (const both of [
    [part, nine],
    [nine, part],
  ]) {
    expect(summarizeStudy(rankers(both)).tests).toMatchObject({
      faults: 9,
      sharedFaults: 4,
      pairs: [{ wins: 9, p: 1 / 256, difference: expect.closeTo(100) }],
    });
    expect(filesOf(rankers(both))['tests.md']).toContain('count once in the tests: 4.');
  }
  const alarms =
    (digits) =>
    ({ faults }) => ({ start: T0, step: 60, y_pred: marks(digits.repeat(faults)) });
  const detectors = duel([part, nine], alarms('010'), alarms('000'), { type: 'anomaly' });
  expect(summarizeStudy(detectors).tests).toMatchObject({ faults: 9, pairs: [{ p: 1 / 256 }] });
});

test('another campaign at the same times is new evidence, though a fault matches by chance', () => {
  const other = datasetOf('other', 3, { types: ['loss', 'cpu', 'delay'] });
  expect(summarizeStudy(rankers([nine, other])).tests).toMatchObject({
    faults: 12,
    sharedFaults: 0,
  });
});

test('every pair counts in the correction, and a lower mean rank wins', () => {
  const results = repeated(nine, [1], { c: '333333333', a: '111111222', b: '222222222' });
  const { rows, tests } = summarizeStudy(results, 'mean_average_rank');
  expect(rows.map(({ label }) => label)).toEqual(['a', 'b', 'c']);
  expect(tests.pairs).toMatchObject([
    { second: 'b', wins: 6, ties: 3, p: 1 / 32, adjustedP: 1 / 32, verdict: 'significant' },
    { second: 'c', wins: 9, p: 1 / 256, adjustedP: 3 / 256, difference: expect.closeTo(-5 / 3) },
    { first: 'b', second: 'c', adjustedP: 3 / 256 },
  ]);
  const byHits = summarizeStudy(results).tests.pairs[0];
  expect(byHits).toMatchObject({ p: 1 / 32, adjustedP: 3 / 32, verdict: 'unclear' });
  expect(() => summarizeStudy(results, 'f1_micro')).toThrow('accuracy_at_k');
});

test('a failed or missing run takes away the mean and the place, and is named', () => {
  const runs = [five, nine].flatMap((dataset) =>
    [1, 2].flatMap((seed) => {
      const [right, isHard] = ['1'.repeat(dataset.faults), dataset === nine && seed === 2];
      return [
        runOf('crashes', dataset, seed, isHard ? null : right),
        ...(isHard ? [] : [runOf('absent', dataset, seed, right)]),
        runOf('modest', dataset, seed, '1'),
      ];
    }),
  );
  const results = resultsOf([five, nine], runs);
  const { rows, tests } = summarizeStudy(results);
  const lacking = { place: null, scores: null, seconds: null, runs: { finished: 3, expected: 4 } };
  expect(rows).toMatchObject([{ label: 'modest', place: 1 }, lacking, lacking]);
  expect(rows[1].byDataset.map(firstPlace)).toEqual([{ mean: 100, sd: 0 }, undefined]);
  expect(tests).toMatchObject({ pairs: [], untested: ['crashes', 'absent'] });
  const files = filesOf(results);
  for (const name of ['scores.tex', 'scores.md', 'scores.csv', 'datasets.tex']) {
    expect(files[name]).toContain('crashes, 3 of 4 finished; absent, 3 of 4 finished');
  }
  expect(csv(files['runs.csv']).filter(({ status }) => status === 'failed')).toMatchObject([
    { algorithm: 'crashes', seed: '2', failure: 'result-empty', 'mean_average_rank mar': '' },
  ]);
});

test('a study whose runs all failed still has its tables', () => {
  const results = repeated(five, [1], { broken: null });
  expect(terminalTables(results)).toMatchObject([{ rows: [['–', 'broken', '–', '–']] }]);
  expect(csv(filesOf(results)['scores.csv'])).toMatchObject([{ finished_runs: '0', place: '' }]);
});

test('detectors are paired on the time around each fault, so constant alarm does not win', () => {
  const detector = (name, y_pred) =>
    runOf(name, nine, 1, { start: T0, step: 60, y_pred: marks(y_pred) }, { type: 'anomaly' });
  const runs = [detector('always', '111'.repeat(9)), detector('exact', '010'.repeat(8))];
  const { rows, tests } = summarizeStudy(resultsOf([nine], runs), 'event_based_f1');
  expect(rows).toMatchObject([{ label: 'exact' }, { label: 'always', place: null, trivial: true }]);
  expect(tests).toMatchObject({
    column: { indicator: 'point_based_f1' },
    pairs: [{ first: 'exact', wins: 8, losses: 1 }],
  });
});

test('the ranked table has the baseline, the leaks and the marks', () => {
  const baseline = trivialBaseline('rca', { faults: faultsOf(five) });
  const leaks = [{ message: { en: 'Cart is always the cause.' } }];
  const dataset = { ...five, baseline, leaks, simulated: true };
  const results = repeated(dataset, [1, 2], { b: '11200', a: '11100', twin: '00111' });
  results.runs[0].training = { overlaps: true };
  const files = filesOf(results);
  expect(files['scores.md'].split('\n').slice(2, 6)).toEqual([
    '| 1 | a | **60.0** ± 0.0 | **60.0** ± 0.0 | **60.0** ± 0.0 | **3.00** ± 0.00 | 1.5 | 2 |',
    '| 1 | twin | **60.0** ± 0.0 | **60.0** ± 0.0 | **60.0** ± 0.0 | **3.00** ± 0.00 | 1.5 | 2 |',
    '| 3 | b‡ | 40.0 ± 0.0 | **60.0** ± 0.0 | 56.0 ± 0.0 | 3.20 ± 0.00 | 1.5 | 2 |',
    '| – | Trivial baseline | 100.0 | 100.0 | 100.0 | 1.00 | – | – |',
  ]);
  expect(files['scores.md']).toMatch(/five: Cart is always.*‡ Trained.*cart first.*Simulated data/);
  expect(terminalTables(results, { allColumns: true })[0].header).toHaveLength(15);
  expect(csv(files['cases.csv'])[2]).toMatchObject({
    algorithm: 'b',
    case: 'case-3',
    top1: 'mail',
    top2: 'cart',
    rank: '2',
    hit: '0',
    simulated: 'true',
  });
});

test('the notes name ignored rows, unanswered cases and runs that saw the labels', () => {
  const results = repeated(five, [1], { clean: '11110', shifted: '1', empty: '1', sighted: '1' });
  const facts = { type: 'rca', range: five.range, faults: faultsOf(five) };
  const fromZero = [0, 1, 2, 3, 4].map((id) => ({ case: `case-${id}`, top1: 'cart' }));
  [fromZero, [], Array(5).fill(row('cart', 'cart'))].forEach((result, at) => {
    results.runs[at + 1].judgement = judgeRun({ ...facts, blind: at < 2, result });
  });
  for (const text of [terminalTables(results)[0].notes.join(' '), filesOf(results)['scores.md']]) {
    expect(text).toMatch(
      /shifted: no answer to 1 of 5 cases\. shifted: rows ignored.*: 1, the first for "case-0"/,
    );
    expect(text).toContain('empty: no answer to 5 of 5 cases.');
    expect(text).toContain('read the labels when tested: sighted.');
    expect(text).not.toMatch(/(clean|sighted): (no answer|rows)|empty: rows/);
  }
});

function sweptStudy(name = 'mine') {
  const ranks = { 10: ['10000', '11100'], 20: ['11111', '11111'], 40: ['11111', null] };
  const runs = [40, 10, 20].flatMap((window) =>
    ['<a>', 'b'].flatMap((mode) =>
      [1, 2].map((seed) =>
        runOf(name, five, seed, ranks[window][seed - 1], { params: { fixed: 1, mode, window } }),
      ),
    ),
  );
  return resultsOf([five], runs, { [name]: { window: [40, 10, 20], mode: ['<a>', 'b'] } });
}

test('a sweep has a line for each choice of the other parameters, with gaps for failures', () => {
  const { rows, sweeps } = summarizeStudy(sweptStudy());
  expect(rows[0].label).toBe('mine (window=20, mode=<a>)');
  const points = [{ mean: 40, sd: expect.closeTo(Math.sqrt(800)) }, { mean: 100, sd: 0 }, null];
  expect(sweeps[0]).toMatchObject({
    values: [10, 20, 40],
    lines: [
      { label: 'mine (mode=<a>)', points },
      { label: 'mine (mode=b)', points },
    ],
  });
  const files = filesOf(sweptStudy('../x'));
  const chart = files['sweep-1-_x-window.svg'];
  const dots = [...chart.matchAll(/<circle cx="([\d.]+)" cy="([\d.]+)"/g)];
  // The axes run from 10 to 40 and from 0 to 100.
  expect(dots.slice(0, 2).map((dot) => dot.slice(1).map(Number))).toEqual([
    [88, 160],
    [216, 16],
  ]);
  expect(dots).toHaveLength(4);
  expect(chart).toMatch(/mode=&lt;a&gt;[^]*failed or missing runs have no point/);
  expect(files['sweep-2-_x-mode.svg']).not.toMatch(/NaN|<a>/);
});

test.skipIf(!HAS_LATEX)("pdflatex compiles a study's tables", async () => {
  const dataset = { ...nine, label: AWKWARD_NAMES[0] };
  const answers = Object.fromEntries(AWKWARD_NAMES.map((name, at) => [name, `${at}`.repeat(9)]));
  const results = repeated(dataset, [1, 2], { ...answers, broken: null });
  results.runs[0].training = { overlaps: true };
  results.runs[2].judgement.trivial = 'always';
  results.runs[4].judgement.selfReported = true;
  const tables = reportFiles(results, { rankBy: 'mean_average_rank' })
    .filter(({ name }) => name.endsWith('.tex'))
    .map(({ text }) => text);
  expect(tables.join()).not.toContain('ctex');
  expect(await compileLatex(tables)).toMatch(/Output written on paper.pdf \(3 pages/);
});
