import { EventEmitter, once } from 'node:events';
import type { Signal } from '../model';

/** Gives an import's cores to one signal at a time, so that it can be read before the others. */
export class SignalOrder {
  private readonly released = new Set<Signal>();
  private pauses = 0;
  private readonly changes = new EventEmitter().setMaxListeners(0);

  /** Once the `queue` is through, the other signals are worked on side by side. */
  constructor(private queue: Signal[] = []) {}

  moveToFront(signal: Signal): void {
    if (!this.released.has(signal)) this.setQueue([signal, ...this.without(signal)]);
  }

  /** For a signal that is built, or that cannot go on until the others have been read. */
  release(signal: Signal): void {
    this.released.add(signal);
    this.setQueue(this.without(signal));
  }

  /** Holds all work at its next step until `resume` is called. */
  pause(): { resume: () => void } {
    this.pauses++;
    return {
      resume: () => {
        this.pauses--;
        this.changes.emit('change');
      },
    };
  }

  /** Work that serves these signals calls this between its steps. */
  async waitForTurn(signals: readonly Signal[], cancel: AbortSignal): Promise<void> {
    while (this.pauses > 0 || (this.queue[0] && !signals.includes(this.queue[0]))) {
      await once(this.changes, 'change', { signal: cancel }).catch(() => cancel.throwIfAborted());
    }
  }

  private without(signal: Signal): Signal[] {
    return this.queue.filter((other) => other !== signal);
  }

  private setQueue(queue: Signal[]): void {
    this.queue = queue;
    this.changes.emit('change');
  }
}
