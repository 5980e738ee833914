import { mkdirSync, rmSync } from 'node:fs';
import { completeParams } from '@contract/evaluation/parameters';
import { Failure } from '@contract/failure';
import { requirementsFileIn, type Environment } from '../../evaluation/environments';
import { copyTree } from '../../evaluation/runner/files';
import { codeIn } from '../../evaluation/runner/harness';
import { RunLog } from '../../evaluation/runner/log';
import type { Runner } from '../../evaluation/runner/runner';
import type { Folders } from '../store/folders';
import type { Algorithm, Deployment } from '../algorithms/algorithms';
import { labEnvironments } from '../algorithms/environments';

/** Loading gets this long whatever the limit of a run, since large libraries load slowly. */
const CHECK_SECONDS = 300;

interface Candidate extends Pick<Algorithm, 'id' | 'isSplit' | 'parameters'> {
  packageFolder: string;
  /** Building an environment runs code outside the sandbox, which only the owner may allow. */
  byOwner: boolean;
}

interface RunningCheck {
  algorithmId: number;
  stop: AbortController;
  done: Promise<unknown>;
}

/** Loads packages as a run would, before they are deployed. */
export class DeployChecks {
  private readonly running = new Set<RunningCheck>();

  constructor(
    private readonly runner: Runner,
    private readonly folders: Folders,
  ) {}

  /** Gives the environment that it built, if any, or throws a `Failure` that names what is wrong. */
  async run(candidate: Candidate, deployment: Deployment): Promise<Environment | null> {
    const stop = new AbortController();
    const done = this.load(candidate, deployment, stop.signal);
    const check = { algorithmId: candidate.id, stop, done };
    this.running.add(check);
    const environment = await done.finally(() => this.running.delete(check));
    stop.signal.throwIfAborted();
    return environment;
  }

  isRunning(algorithmId: number): boolean {
    return this.of(algorithmId).length > 0;
  }

  /** Resolves once the processes have ended. */
  cancel(algorithmId: number): Promise<void> {
    return this.end(this.of(algorithmId), new Failure('cancelled'));
  }

  close(): Promise<void> {
    return this.end([...this.running], new Failure('run-lab-stopped'));
  }

  private async end(checks: RunningCheck[], reason: Failure): Promise<void> {
    for (const { stop } of checks) stop.abort(reason);
    await Promise.allSettled(checks.map(({ done }) => done));
  }

  private of(algorithmId: number): RunningCheck[] {
    return [...this.running].filter((check) => check.algorithmId === algorithmId);
  }

  private async load(
    { id, isSplit, parameters, packageFolder, byOwner }: Candidate,
    { interpreter, limits, environments }: Deployment,
    signal: AbortSignal,
  ): Promise<Environment | null> {
    const { runner, folders } = this;
    mkdirSync(folders.algorithm(id), { recursive: true });
    rmSync(folders.deployLog(id), { force: true });
    if (interpreter === null) return null;
    const log = new RunLog(folders.deployLog(id));
    const environment =
      environments && requirementsFileIn(packageFolder)
        ? await labEnvironments(folders).prepare(packageFolder, {
            python: interpreter,
            onlyCached: !byOwner,
            output: log.output,
            signal,
          })
        : null;
    await folders.scratch(async (folder) => {
      await copyTree(packageFolder, codeIn(folder));
      await runner.python(environment?.interpreter ?? interpreter, {
        folder,
        action: 'check',
        methods: isSplit ? ['train', 'test'] : ['run'],
        user: 'check',
        seed: 0,
        params: completeParams(parameters),
        limits: { ...limits, seconds: CHECK_SECONDS },
        output: log.output,
        signal,
      });
    });
    log.note('The package loads.');
    return environment;
  }
}
