import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure } from '@contract/failure';
import type { Judgement } from '@contract/evaluation/scores';
import type { TimeRange, Clock } from '@contract/time';
import type { DataFacts } from '../../evaluation/runner/jobProtocol';
import {
  judgeLaunch,
  overlapOf,
  prepareLaunch,
  type AlgorithmRun,
} from '../../evaluation/run/launch';
import { readOutput, removeTree } from '../../evaluation/runner/files';
import type { RunLog } from '../../evaluation/runner/log';
import type { Runner } from '../../evaluation/runner/runner';
import { writeWhole } from '../../storage/writeWhole';
import type { Algorithm, Algorithms } from '../algorithms/algorithms';
import { environmentOf, environmentText } from '../algorithms/environments';
import type { Datasets } from '../datasets/datasets';
import type { Folders } from '../store/folders';
import type { Windows } from '../telemetry/windows';
import type { Task, Tasks } from './tasks';

interface Run {
  task: Task;
  /** Scratch space, of which a package sees only its own copy. */
  folder: string;
  log: RunLog;
  signal: AbortSignal;
}

interface Dependencies {
  algorithms: Algorithms;
  tasks: Tasks;
  datasets: Datasets;
  folders: Folders;
  runner: Runner;
  windows: Windows;
  now: Clock;
}

export class Executor {
  constructor(private readonly deps: Dependencies) {}

  /** Takes a task from its data to its judgement. Training has none. */
  async execute(run: Run): Promise<Judgement | undefined> {
    const { tasks, runner, folders } = this.deps;
    const { task, folder, log, signal } = run;
    const algorithm = this.deps.algorithms.atVersion(task.algorithmId, task.version);
    const { deployment, packageHash } = algorithm;
    if (!deployment) throw new Failure('not-deployed');
    const model = task.isTraining ? null : algorithm.model;
    if (algorithm.builtIn && algorithm.isSplit && !task.isTraining && !model) {
      throw new Failure('algorithm-untrained', { name: algorithm.name });
    }

    const { data, facts } = await this.gatherData(run, algorithm);
    const { range } = facts;
    const environment = environmentOf(deployment, task.version);
    const { limits } = deployment;
    const interpreter = environment?.interpreter ?? deployment.interpreter;
    const ready: AlgorithmRun = {
      algorithm,
      code:
        interpreter === null
          ? { builtIn: algorithm.name }
          : {
              packageFolder: folders.package(algorithm.id, task.version),
              interpreter,
              user: `task_${task.id}`,
              params: task.params,
            },
      isTraining: task.isTraining,
      data,
      facts,
      modelPath: model && folders.model(algorithm.id, model.taskId),
      seed: task.seed,
      folder,
      limits,
      signal,
      output: log.output,
    };
    const launch = await prepareLaunch(runner, ready);

    const overlap = model && overlapOf(model.range, range);
    if (overlap) log.note('Warning: the model was trained on part of this range.');
    const inForce = await runner.inForce(algorithm.builtIn);
    const provenance = { packageHash, datasetHash: facts.hash, overlap, ...inForce };
    tasks.noteStart(task.id, { ...task.data, range }, provenance);
    if (environment) log.note(environmentText(environment));
    log.note(`${task.isTraining ? 'Training' : 'Running'} ${algorithm.name}.`);
    await launch.start().finally(() => tasks.noteEnd(task.id));

    if (!task.isTraining) {
      // Before judging, so that its author can also look at a result that is refused.
      const result = await readOutput(launch.resultPath);
      if (result !== null)
        await writeWhole(folders.predictions(task.id), (path) => writeFile(path, result));
      return judgeLaunch(runner, ready, launch);
    }
    await this.keepModel(run, algorithm, range, await launch.takeModel());
    return undefined;
  }

  private async gatherData(
    { task, folder, log, signal }: Run,
    { signals }: Algorithm,
  ): Promise<{ data: string; facts: DataFacts }> {
    const { dataset, range } = task.data;
    if (dataset) {
      const facts = this.deps.datasets.find(dataset.id)?.facts;
      if (!facts) throw new Failure('dataset-not-ready');
      return { data: this.deps.folders.dataset(dataset.id), facts };
    }
    log.note('Collecting data.');
    const data = join(folder, 'data');
    const input = {
      source: await this.deps.windows.sourceOf(range, { signals, folder, signal }),
      signals,
      data,
    };
    const facts = await this.deps.runner.job('collect', input, {
      folder,
      signal,
      output: log.output,
    });
    return { data, facts };
  }

  /** The old model goes only once the new one is on record. */
  private async keepModel(
    { task, signal }: Run,
    algorithm: Algorithm,
    range: TimeRange,
    path: string,
  ): Promise<void> {
    const { algorithms, folders, now } = this.deps;
    signal.throwIfAborted();
    await mkdir(folders.algorithm(algorithm.id), { recursive: true });
    await rename(path, folders.model(algorithm.id, task.id));
    const datasetName = task.data.dataset?.name ?? null;
    algorithms.setModel(algorithm, {
      taskId: task.id,
      at: now(),
      range,
      datasetName,
    });
    if (algorithm.model) await removeTree(folders.model(algorithm.id, algorithm.model.taskId));
  }
}
