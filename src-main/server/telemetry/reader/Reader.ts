import { Readable } from 'node:stream';
import { Failure } from '@contract/failure';
import { timeRange, type Clock } from '@contract/time';
import type { Firings } from '../../faults/firings';
import { failed, type Answer } from '../../http/answers';
import type { Call, Route } from '../../http/route';
import { FairQueue } from './FairQueue';
import type { Order, ReaderSetUp, Reply } from './protocol';
import { ReaderProcess } from './ReaderProcess';

/** The shop's turns keep one core busy. A target's mostly wait for its sources. */
const TURNS_AT_ONCE = { shop: 2, target: 8 };
const MAX_READS_PER_CALLER = 100;

function busy(reason: string): Answer {
  const answer = failed(`error: ${reason}`, null, 503);
  return { ...answer, headers: { ...answer.headers, 'retry-after': '1' } };
}

/**
 * Has another process answer the heavy routes, so that the lab is always free to stop a fault. An
 * answer is made a piece at a time, and only as fast as its client takes it. Each route has its own
 * queue of those turns, so that one trace does not wait behind hours of logs.
 */
export class Reader {
  private process: ReaderProcess | undefined;
  private nextId = 0;
  private readonly openReads = new Map<string, number>();

  constructor(
    private readonly script: string,
    private readonly setUp: ReaderSetUp,
    private readonly lab: { now: Clock; firings: Pick<Firings, 'overlapping'> },
  ) {}

  /** The same route, answered by the reader if it is heavy. */
  takeOver(route: Route): Route {
    if (route.access === 'public' || !route.isHeavy) return route;
    const queue = new FairQueue(TURNS_AT_ONCE['shop' in this.setUp ? 'shop' : 'target']);
    return {
      ...route,
      handle: (call, { userId }) => this.answer(route, call, `${userId} ${call.address}`, queue),
    };
  }

  /** A read starts it too, also after a crash. */
  start(): ReaderProcess {
    if (!this.process?.isRunning) this.process = new ReaderProcess(this.script, this.setUp);
    return this.process;
  }

  async close(): Promise<void> {
    await this.process?.close();
  }

  private async answer(
    route: Route,
    call: Call,
    caller: string,
    queue: FairQueue,
  ): Promise<Answer> {
    const json = route.method === 'POST' ? call.json() : null;
    if (call.signal.aborted) throw new Failure('cancelled');
    if (this.openReads.get(caller) === MAX_READS_PER_CALLER) {
      return busy(`A client may have at most ${MAX_READS_PER_CALLER} reads under way.`);
    }
    const [reader, id] = [this.start(), this.nextId++];
    const finished = new AbortController();
    const over = AbortSignal.any([call.signal, finished.signal]);
    this.count(caller, 1);
    over.addEventListener('abort', () => {
      this.count(caller, -1);
      reader.forget(id);
    });
    const turn = (order: () => Order): Promise<Reply> =>
      queue.run(caller, async () => (over.aborted ? {} : reader.ask(id, order())));

    async function* chunks(): AsyncGenerator<Buffer> {
      for (;;) {
        const { chunk } = await turn(() => ({ pull: true }));
        if (chunk === null) return;
        if (chunk === undefined) throw new Failure('cancelled');
        yield chunk;
      }
    }

    let body: Readable | undefined;
    try {
      const { answer } = await turn(() => {
        // Asking the time puts the faults that are due on record.
        const now = this.lab.now();
        const firings = this.lab.firings.overlapping(timeRange(0, Infinity));
        const { query, acceptsZstd } = call;
        return { open: { path: route.path, query, json, acceptsZstd, now, firings } };
      });
      if (!answer) return busy('The process that reads telemetry has stopped.');
      if (answer.body !== undefined) return { ...answer, body: answer.body };
      body = Readable.from(chunks(), { objectMode: false }).once('close', () => finished.abort());
      return { ...answer, body };
    } finally {
      if (!body) finished.abort();
    }
  }

  private count(caller: string, change: number): void {
    const count = (this.openReads.get(caller) ?? 0) + change;
    if (count > 0) this.openReads.set(caller, count);
    else this.openReads.delete(caller);
  }
}
