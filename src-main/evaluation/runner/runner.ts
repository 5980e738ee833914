import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import type { LimitsInForce, RunnerStatus } from '@contract/evaluation/algorithms';
import type { Enforcement } from '@contract/evaluation/limits';
import { Failure, unwrap, type Result } from '@contract/failure';
import type { JobName, JobRequest, Jobs } from './jobProtocol';
import { findCgroups } from './cgroups';
import { isDiskFull } from './disk';
import { readOutput } from './files';
import { callHarness, type HarnessCall } from './harness';
import { DEFAULT_INTERPRETER, resolveInterpreter } from './interpreter';
import { canPinCpus, CAN_WATCH_PROCESSES } from './processes';
import { countsOwnProcesses, sandboxProblem } from './sandbox';
import { supervise, withOwnPeak, type Supervision, type Usage } from './supervise';

export interface RunnerOptions {
  dataDir: string;
  /** The owner's consent, for this start, to run packages where there is no sandbox. */
  allowUnconfined?: boolean;
  /** The sandbox's program; `bwrap` when left out. */
  bubblewrap?: string;
  /** The built form of jobs/entry.ts, when it does not lie beside this module. */
  jobScript?: string;
}

type Answer<Name extends JobName> = Result<Jobs[Name]['output']> & { peak: number };
type JobOptions = Supervision & { folder: string };

/** Null for an answer that is missing or was cut short. */
function parseAnswer<Name extends JobName>(text: string | null): Answer<Name> | null {
  try {
    return JSON.parse(text ?? '') as Answer<Name>;
  } catch {
    return null;
  }
}

/** Starts the lab's child processes: packages, and jobs of its own. */
export class Runner {
  readonly slots = Math.max(2, Math.min(4, availableParallelism()));
  private readonly bubblewrap: string;
  private readonly closing = new AbortController();
  private readonly active = new Set<Promise<unknown>>();
  private sandboxWorks = false;
  private sandboxCounts?: Promise<boolean>;

  constructor(
    private readonly options: RunnerOptions,
    private readonly hasStoredConsent: () => boolean,
  ) {
    this.bubblewrap = options.bubblewrap ?? 'bwrap';
  }

  async status(): Promise<RunnerStatus> {
    const consent = this.consent();
    const python = await resolveInterpreter(DEFAULT_INTERPRETER).catch(() => null);
    const reason = await this.sandboxProblem();
    return {
      confined: reason === null,
      reason,
      consent,
      ...(await this.inForce(false)),
      pythonVersion: python?.version ?? null,
      cpus: availableParallelism(),
      slots: this.slots,
    };
  }

  /** Built-in algorithms are the lab's own code, and run outside the sandbox. */
  async inForce(builtIn: boolean): Promise<{ limits: LimitsInForce; enforcement: Enforcement }> {
    const confined = !builtIn && (await this.sandboxProblem()) === null;
    const polled = CAN_WATCH_PROCESSES ? 'polling' : 'none';
    const memory = (await findCgroups()) ? 'kernel' : polled;
    return {
      limits: {
        files: confined,
        network: confined,
        cpu: canPinCpus(),
        memory: memory !== 'none',
        time: true,
      },
      enforcement: {
        memory,
        processes: confined && (await this.sandboxCountsProcesses()) ? 'kernel' : memory,
        disk: builtIn ? 'none' : 'polling',
      },
    };
  }

  python(command: string, call: HarnessCall): Promise<Usage> {
    return this.track(call.signal, async (signal) => {
      const hasConsent = this.consent() !== 'none';
      const confined = (await this.sandboxProblem()) === null;
      if (!confined && !hasConsent) throw new Failure('run-needs-consent');
      const sandbox = {
        bubblewrap: this.bubblewrap,
        dataDir: this.options.dataDir,
        countsOwnProcesses: confined && (await this.sandboxCountsProcesses()),
      };
      const interpreter = await resolveInterpreter(command);
      return callHarness({ ...call, signal }, interpreter, confined ? sandbox : null);
    });
  }

  /** Does heavy work of our own in a child process, with `folder` for its scratch files. */
  async job<Name extends JobName>(
    name: Name,
    input: Jobs[Name]['input'],
    options: JobOptions,
  ): Promise<Jobs[Name]['output']> {
    return (await this.measuredJob(name, input, options)).output;
  }

  measuredJob<Name extends JobName>(
    name: Name,
    input: Jobs[Name]['input'],
    { folder, ...supervision }: JobOptions,
  ): Promise<{ output: Jobs[Name]['output']; usage: Usage }> {
    return this.track(supervision.signal, async (signal) => {
      const path = join(folder, `job-${randomUUID()}`);
      const request: JobRequest<Name> = { name, input, folder, answerPath: `${path}.answer` };
      await writeFile(path, JSON.stringify(request));
      const { jobScript = join(import.meta.dirname, 'labJob.js') } = this.options;
      const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' };
      const command = { argv: [process.execPath, jobScript, path], cwd: folder, env };
      const ending = await supervise(command, { ...supervision, signal });
      const answer = await readOutput(request.answerPath);
      const result = parseAnswer<Name>(answer);
      if (!result?.ok && (await isDiskFull(folder))) throw new Failure('disk-full');
      if (!result) throw new Failure('run-crashed', { reason: ending.reason });
      return { output: unwrap(result), usage: withOwnPeak(ending.usage, result.peak) };
    });
  }

  /** Ends every child. */
  async close(): Promise<void> {
    this.closing.abort(new Failure('run-lab-stopped'));
    await Promise.allSettled(this.active);
  }

  private track<T>(signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const done = work(AbortSignal.any([signal, this.closing.signal])).finally(() =>
      this.active.delete(done),
    );
    this.active.add(done);
    return done;
  }

  private consent(): RunnerStatus['consent'] {
    if (this.options.allowUnconfined) return 'flag';
    return this.hasStoredConsent() ? 'stored' : 'none';
  }

  private sandboxCountsProcesses(): Promise<boolean> {
    return (this.sandboxCounts ??= countsOwnProcesses(this.bubblewrap));
  }

  /** Only success is remembered, so that installing bubblewrap needs no restart. */
  private async sandboxProblem(): Promise<Failure | null> {
    const problem = this.sandboxWorks ? null : await sandboxProblem(this.bubblewrap);
    this.sandboxWorks = problem === null;
    return problem;
  }
}
