// One algorithm on one data set: the path that the lab's tasks, its rankings and studies share.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Params } from '@contract/evaluation/parameters';
import type { AlgorithmType, BlindCase, Judgement } from '@contract/evaluation/scores';
import { Failure } from '@contract/failure';
import { timeRange, type TimeRange } from '@contract/time';
import { GIB } from '../../store/limits';
import type { DataFacts } from '../runner/jobProtocol';
import { LABEL_FOLDER, treeIn } from '../jobs/tree';
import { copyTree } from '../runner/files';
import { codeIn, resultIn } from '../runner/harness';
import type { Runner } from '../runner/runner';
import type { Supervision, Usage } from '../runner/supervise';
import { blindCases } from '../scoring';
import type { ListedFault } from '../scoring/run';
import { giveLabels, unlisted } from './labels';

interface PackageCode {
  packageFolder: string;
  interpreter: string;
  /** Names the package's folder of inputs. */
  user: string;
  params: Params;
}

export interface AlgorithmRun extends Required<Supervision> {
  algorithm: { type: AlgorithmType; blind: boolean; isSplit: boolean };
  code: { builtIn: string } | PackageCode;
  isTraining: boolean;
  /** The folder that the `collect` job filled. */
  data: string;
  facts: DataFacts;
  /** What a training left. Training always starts afresh, so no older labels linger. */
  modelPath: string | null;
  seed: number;
  /** Scratch space, of which a package sees only its own copy. */
  folder: string;
}

export interface Launch {
  start: () => Promise<Usage>;
  /** Holds what a test returned, once it has ended. */
  resultPath: string;
  /** Under the names that the algorithm was given. */
  faults: ListedFault[];
  /** Puts what a training made into the scratch folder, and gives its path. */
  takeModel: () => Promise<string>;
}

/** A result can be small and still ask for a huge table, as with a tiny step. */
const JUDGING_LIMITS = { cpus: 1, memoryBytes: 2 * GIB, seconds: 600 };

/** The part of the tested range that a model was trained on. */
export function overlapOf(trained: TimeRange, tested: TimeRange): TimeRange | null {
  const shared = timeRange(
    Math.max(trained.start, tested.start),
    Math.min(trained.end, tested.end),
  );
  return shared.start < shared.end ? shared : null;
}

/** A detector is told nothing, since the times of the cases are its answer. */
const casesFor = ({ algorithm, facts }: AlgorithmRun): BlindCase[] | null =>
  algorithm.type === 'anomaly' ? null : blindCases(facts.faults);

/** Lays out a run's inputs. Nothing runs before `start`. */
export async function prepareLaunch(runner: Runner, run: AlgorithmRun): Promise<Launch> {
  const { algorithm, code, facts, isTraining } = run;
  const needsCases = algorithm.type === 'rca' || (algorithm.blind && algorithm.type !== 'anomaly');
  // Judging would find this too, but only after a run that may take hours.
  if (needsCases && !isTraining && facts.faults.length === 0) throw new Failure('score-no-faults');
  return 'builtIn' in code
    ? prepareBuiltIn(runner, run, code.builtIn)
    : preparePackage(runner, run, code);
}

/** Scores what a test returned against the data set's own labels. */
export function judgeLaunch(
  runner: Runner,
  { algorithm: { type, blind }, facts: { range, presence }, seed, ...run }: AlgorithmRun,
  { resultPath, faults }: Launch,
): Promise<Judgement> {
  const { folder, signal, output } = run;
  const input = { type, blind, faults, range, presence, seed, resultPath };
  return runner.job('judge', input, { folder, signal, output, limits: JUDGING_LIMITS });
}

function prepareBuiltIn(runner: Runner, run: AlgorithmRun, name: string): Launch {
  const { data, facts, seed, folder, limits, signal, output, modelPath } = run;
  const outputPath = join(folder, 'output.json');
  const step = run.isTraining
    ? { faults: facts.faults }
    : { cases: casesFor(run) ?? [], modelPath };
  const input = { name, data, range: facts.range, seed, step, outputPath };
  return {
    start: async () =>
      (await runner.measuredJob('builtIn', input, { folder, limits, signal, output })).usage,
    resultPath: outputPath,
    faults: unlisted(facts.faults),
    takeModel: () => Promise.resolve(outputPath),
  };
}

/** Each run gets a copy of the package, so nothing passes from one test to the next. */
async function preparePackage(
  runner: Runner,
  run: AlgorithmRun,
  { packageFolder, interpreter, user, params }: PackageCode,
): Promise<Launch> {
  const { algorithm, isTraining, data, facts, seed, folder, limits, signal, output } = run;
  const code = codeIn(folder);
  const userFolder = join(code, 'algorithm_app', 'experiment', user);
  const isBlind = algorithm.blind && !isTraining;
  await copyTree(run.modelPath ?? packageFolder, code);
  await copyTree(
    treeIn(data),
    treeIn(userFolder),
    isBlind ? [join(treeIn(data), LABEL_FOLDER)] : [],
  );
  const faults = await giveLabels(packageFolder, facts.faults, isBlind ? null : userFolder);
  const cases = isBlind && casesFor(run);
  if (cases) await writeFile(join(treeIn(userFolder), 'cases.json'), JSON.stringify(cases));

  const testing = algorithm.isSplit ? 'test' : 'run';
  return {
    start: () =>
      runner.python(interpreter, {
        folder,
        action: 'call',
        methods: [isTraining ? 'train' : testing],
        user,
        params,
        seed,
        range: facts.range,
        limits,
        signal,
        output,
      }),
    resultPath: resultIn(folder),
    faults,
    async takeModel() {
      const kept = join(folder, 'model');
      await copyTree(code, kept, [userFolder]);
      return kept;
    },
  };
}
