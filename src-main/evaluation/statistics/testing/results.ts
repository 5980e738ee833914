import { judgeRun } from '../../scoring';
import { fault, T0, tops } from '../../scoring/testing/results';

export const datasetOf = (name, count, more = {}) => ({
  name: `data/${name}.zip`,
  label: name,
  hash: name,
  faults: count,
  simulated: false,
  leaks: [],
  baseline: null,
  range: { start: T0 * 1000, end: (T0 + count * 180) * 1000 },
  ...more,
});

export const faultsOf = ({ faults, range, types = [] }) =>
  Array.from({ length: faults }, (_, index) =>
    fault((range.start / 1000 - T0) / 60 + 1 + 3 * index, 'cart', types[index] ?? 'cpu'),
  );

/** A judged run. For `rca`, `result` has a digit for each fault: the cause's rank, or 0 for a miss. */
export function runOf(algorithm, dataset, seed, result, { type = 'rca', ...more } = {}) {
  const rows = () =>
    [...result].map((rank, index) => ({
      case: `case-${index + 1}`,
      ...tops(rank === '0' ? 'mail' : `${'mail '.repeat(rank - 1)}cart`),
    }));
  const facts = { type, blind: true, range: dataset.range, faults: faultsOf(dataset) };
  const judgement = result && judgeRun({ ...facts, result: type === 'rca' ? rows() : result });
  return {
    algorithm,
    params: {},
    seed,
    dataset: dataset.name,
    status: judgement ? 'finished' : 'failed',
    scores: judgement?.scores.textbook ?? null,
    judgement,
    failure: judgement ? null : { code: 'result-empty', params: {} },
    seconds: seed,
    peakMemoryBytes: seed * 2 ** 20,
    training: null,
    logPath: 'log.txt',
    predictionsPath: null,
    ...more,
  };
}

export const resultsOf = (datasets, runs, sweeps = {}) => ({
  type: runs.find(({ judgement }) => judgement)?.judgement.type ?? 'rca',
  datasets,
  trainingSets: [],
  algorithms: [...new Set(runs.map(({ algorithm }) => algorithm))].map((name) => ({
    name,
    sweep: sweeps[name] ?? {},
  })),
  seeds: [...new Set(runs.map(({ seed }) => seed))],
  runs,
});
