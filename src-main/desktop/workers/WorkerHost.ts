import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure, unwrap, type Result } from '@contract/failure';
import { utilityProcess, type UtilityProcess } from 'electron';
import type { WorkContext } from '../../jobs/work';
import { log } from '../log';
import type { FromWorker, ToWorker, WorkerMethods } from './protocol';

const CLOSING_GRACE_MS = 5000;

interface PendingCall {
  settle: (result: Result<unknown>) => void;
  onProgress: WorkContext['onProgress'];
}

interface Running {
  process: UtilityProcess;
  waiting: Map<number, PendingCall>;
}

/** Supervises a utility process. It starts with the first call, and again with the next after a crash. */
export class WorkerHost<Methods extends WorkerMethods & { close: () => unknown }> {
  private running: Running | null = null;
  private stopping: Promise<boolean> | null = null;
  private nextId = 0;

  constructor(
    private readonly entry: 'archiveWorker' | 'labWorker' | 'targetWorker' | 'studyWorker',
    private readonly onCrash?: () => void,
  ) {}

  async call<Name extends keyof Methods & string>(
    method: Name,
    input: Parameters<Methods[Name]>[0],
    context: WorkContext = {},
  ): Promise<Awaited<ReturnType<Methods[Name]>>> {
    // The worker that is closing still holds its files.
    if (this.stopping) await this.stopping;
    context.signal?.throwIfAborted();
    const result = await this.request((this.running ??= this.start()), method, input, context);
    return unwrap(result) as Awaited<ReturnType<Methods[Name]>>;
  }

  /** Lets the worker close its files, then ends it. False if it failed to, or was too slow. */
  stop(graceMillis = CLOSING_GRACE_MS): Promise<boolean> {
    if (this.running) {
      this.stopping = this.close(this.running, graceMillis).finally(() => (this.stopping = null));
      this.running = null;
    }
    return this.stopping ?? Promise.resolve(true);
  }

  private async close(running: Running, graceMillis: number): Promise<boolean> {
    const exited = new Promise((resolve) => running.process.once('exit', resolve));
    const closed = await Promise.race([
      this.request(running, 'close', undefined, {}),
      sleep(graceMillis, undefined, { ref: false }),
    ]);
    running.process.kill();
    await exited;
    return closed?.ok ?? false;
  }

  private request(
    { process, waiting }: Running,
    method: string,
    input: unknown,
    { signal, onProgress }: WorkContext,
  ): Promise<Result<unknown>> {
    const id = this.nextId++;
    const send = (message: ToWorker): void => process.postMessage(message);
    const cancel = (): void => send({ id, cancel: true });
    signal?.addEventListener('abort', cancel);
    return new Promise<Result<unknown>>((settle) => {
      waiting.set(id, { settle, onProgress });
      send({ id, method, input });
    }).finally(() => {
      waiting.delete(id);
      signal?.removeEventListener('abort', cancel);
    });
  }

  private start(): Running {
    const process = utilityProcess.fork(join(import.meta.dirname, `${this.entry}.js`), [], {
      serviceName: this.entry,
      // node:sqlite announces itself as experimental at every start.
      // A query holds a thread of the pool, and an import runs five at once.
      env: { UV_THREADPOOL_SIZE: '12', ...globalThis.process.env, NODE_NO_WARNINGS: '1' },
      stdio: ['ignore', 'inherit', 'pipe'],
    });
    // By the line, so that no secret is cut in two where the log's filter would miss it.
    if (process.stderr) {
      createInterface(process.stderr).on('line', (line) => log.error(`${this.entry}: ${line}`));
    }
    const running: Running = { process, waiting: new Map() };
    process.on('message', (message: FromWorker) => {
      const call = running.waiting.get(message.id);
      if ('progress' in message) call?.onProgress?.(message.progress);
      else call?.settle(message.result);
    });
    // V8 has given up, as when it is out of memory. An exit follows.
    process.on('error', (type, location) => log.error(`${this.entry}: ${type} at ${location}`));
    process.on('exit', (code) => {
      for (const { settle } of running.waiting.values())
        settle({ ok: false, failure: new Failure('worker-died') });
      if (this.running !== running) return;
      log.error(`${this.entry} ended unasked, with code ${code}`);
      this.running = null;
      this.onCrash?.();
    });
    return running;
  }
}
