import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import type { EnvironmentLock } from '@contract/evaluation/environments';
import type { StudyDataset, StudyProgress, StudyResults } from '@contract/evaluation/studies';
import { Failure, toResult } from '@contract/failure';
import { millis } from '@contract/time';
import packageJson from '../../../package.json';
import { findHome } from '../../storage/home';
import { describeEnvironment, Environments } from '../environments';
import { Runner, type RunnerOptions } from '../runner/runner';
import { checkRankBy, type ReportOptions } from '../statistics';
import {
  describeAlgorithm,
  loadAlgorithm,
  type LoadedAlgorithm,
  type LoadOptions,
  type ReadyAlgorithm,
} from './algorithms';
import { describeData, prepareData, refuseOutWithin, type ReadyData } from './data';
import { hashEngine } from './hashes';
import { planRuns, runsOfShard, type Shard } from './plan';
import { cacheIn, claimFolder, saveResults } from './resultsFolder';
import { Runs } from './runs';
import { mapAtOnce, type Session } from './session';
import { atPlace, dataSpecsOf, type DataSpec, type Study } from './studyFile';
import { Workspace } from './workspace';

/** Reading an archive uses several cores and much memory by itself. */
const MAX_IMPORTS_AT_ONCE = 2;

export interface StudyOptions extends Omit<RunnerOptions, 'dataDir'>, LoadOptions {
  /** The results folder. */
  out: string;
  shard?: Shard;
  /** How many runs go at once. By default, as many as the cores allow. */
  jobs?: number;
  /** Runs again what has finished before. */
  fresh?: boolean;
  /** For every package, in place of the study file's. */
  python?: string;
  /** The user's consent to install what each package's requirements name. */
  buildEnvironments?: boolean;
  /** The exact packages to build with, by algorithm. */
  locks?: Map<string, EnvironmentLock>;
  report?: ReportOptions;
  signal?: AbortSignal;
  onProgress?: (progress: StudyProgress) => void;
  /** What the tool that builds an environment prints. */
  onBuildOutput?: (text: string) => void;
}

/** `mapAtOnce`, as a stage that reports its progress. */
function stage<Item, Result>(
  session: Session,
  { onProgress }: StudyOptions,
  { name, atOnce, items }: { name: StudyProgress['stage']; atOnce: number; items: Item[] },
  work: (item: Item, session: Session) => Promise<Result>,
  detailOf: (result: Result) => Partial<StudyProgress> = () => ({}),
): Promise<Result[]> {
  let done = 0;
  const total = items.length;
  onProgress?.({ stage: name, done, total });
  return mapAtOnce(session, atOnce, items, async (item, own) => {
    const result = await work(item, own);
    onProgress?.({ stage: name, done: ++done, total, ...detailOf(result) });
    return result;
  });
}

async function withEnvironment(
  { signal }: Session,
  algorithm: LoadedAlgorithm,
  options: StudyOptions,
): Promise<ReadyAlgorithm> {
  const { spec, code } = algorithm;
  if (!code || !('path' in spec.source)) return { ...algorithm, environment: null };
  const python = options.python ?? spec.source.python;
  const ready = await toResult(() =>
    options.buildEnvironments
      ? new Environments(join(findHome().cache, 'environments')).prepare(code.folder, {
          signal,
          python,
          lock: options.locks?.get(spec.name),
          output: options.onBuildOutput ?? (() => undefined),
        })
      : describeEnvironment(python),
  );
  signal.throwIfAborted();
  return ready.ok
    ? { ...algorithm, environment: ready.value }
    : { ...algorithm, environment: null, failure: ready.failure };
}

async function requireConsent({ study, runner }: Session): Promise<void> {
  const first = study.algorithms.find(({ source }) => 'path' in source);
  if (!first) return;
  const { confined, consent } = await runner.status();
  if (!confined && consent === 'none')
    throw new Failure('study-needs-consent', { name: first.name });
}

const distinct = (specs: DataSpec[]): DataSpec[] =>
  specs.filter((spec, index) => specs.findIndex(({ name }) => name === spec.name) === index);

async function runSession(session: Session, options: StudyOptions): Promise<StudyResults> {
  const { study, out, workspace, engineHash } = session;
  const { datasets, seeds } = study;
  const loaded = await stage(
    session,
    options,
    { name: 'code', atOnce: 1, items: study.algorithms },
    (spec, own) => loadAlgorithm(own, spec, options),
  );
  await requireConsent(session);
  const widest = Math.max(...loaded.map(({ limits }) => limits.cpus));
  const jobs = options.jobs ?? Math.max(1, Math.floor(availableParallelism() / widest));

  const needsTraining = loaded.some(({ isSplit }) => isSplit);
  const data = await stage(
    session,
    options,
    {
      name: 'data',
      atOnce: Math.min(jobs, MAX_IMPORTS_AT_ONCE),
      items: needsTraining ? distinct(dataSpecsOf(study)) : datasets,
    },
    (spec, own) => prepareData(own, spec),
  );
  const algorithms = await stage(
    session,
    options,
    { name: 'environments', atOnce: 1, items: loaded },
    (algorithm, own) => withEnvironment(own, algorithm, options),
  );

  const planned = planRuns(study, algorithms, data);
  const all = new Runs(session, options.fresh ?? false);
  const runs = await stage(
    session,
    options,
    {
      name: 'runs',
      atOnce: jobs,
      items: options.shard ? runsOfShard(planned, options.shard) : planned,
    },
    (run) => all.get(run),
    (run) => ({ run }),
  );

  const describe = (sets: ReadyData[]): StudyDataset[] =>
    [...new Set(sets)].map((one) => describeData(one, data, study.type));
  const results = {
    name: study.name,
    type: study.type,
    finishedAt: millis(Date.now()),
    engine: { version: packageJson.version, hash: engineHash },
    datasets: describe(planned.map((run) => run.data)),
    trainingSets: describe(planned.flatMap(({ training }) => training ?? [])),
    algorithms: algorithms.map(describeAlgorithm),
    seeds,
    runs,
  };
  if (options.shard) return results;

  await saveResults(out, study, results, options);
  // Every edit leaves a copy of the code behind. Models stay, since they may have taken hours.
  await workspace.keepOnly(
    cacheIn(out, 'code'),
    loaded.flatMap(({ code }) => code?.folder ?? []),
  );
  await workspace.keepOnly(
    cacheIn(out, 'data'),
    data.map(({ folder }) => folder),
  );
  return results;
}

/**
 * Runs what the results folder lacks. Failed runs are part of the results. A shard gives only its
 * own runs, and leaves `results.json` and the report to the command that merges the shards.
 */
export async function runStudy(study: Study, options: StudyOptions): Promise<StudyResults> {
  // The report would find this too, but only after every run.
  checkRankBy(study.type, options.report?.rankBy);
  for (const spec of dataSpecsOf(study)) {
    await atPlace(study, spec.place, () => refuseOutWithin(spec, resolve(options.out)));
  }
  const out = await claimFolder(options.out);
  const engineHash = await hashEngine(options.jobScript);
  const runner = new Runner({ ...options, dataDir: cacheIn(out) }, () => false);
  const { signal = new AbortController().signal } = options;
  return Workspace.use(cacheIn(out), (workspace) =>
    runSession({ study, out, workspace, runner, engineHash, signal }, options),
  );
}
