import { itemAt } from '@contract/faults/draws';
import type { Conditions } from './conditions';
import { drawDelay, TIMEOUT_MICROS } from './link';
import type { Line } from './logLines';
import {
  failureLine,
  INTERNAL,
  OK,
  TIMED_OUT,
  UNAVAILABLE,
  type Operation,
  type Status,
} from './operations';
import { PODS, replicasOf, type Pod } from './pods';
import { derive, stream, type Random } from './random';
import type { Arrival } from './traffic';

/** Times are microseconds after the request's arrival. */
export interface RequestSpan {
  /** The place of its parent in the list, or -1. */
  parent: number;
  pod: Pod;
  operation: Operation;
  side: 'request' | 'external';
  start: number;
  end: number;
  status: Status;
}

export interface RequestLog {
  pod: Pod;
  line: Line;
  time: number;
}

/** Correlated messages that a pod sends within this time meet the same jitter. */
const JITTER_MEMORY_SECONDS = 5;
const HICCUP_CHANCE = 0.005;
const HICCUP_FACTOR = 6;
/** Brings the mean of `vary` back to 1. */
const USUAL_FACTOR = 1 / (1 + HICCUP_CHANCE * (HICCUP_FACTOR - 1));

/**
 * One request's way through the shop. It meets the conditions of its arrival all the way, so a
 * later fault cannot change a span that has begun. `flow.ts` works out the mean of the same rules.
 */
export class Request {
  readonly spans: RequestSpan[] = [];
  readonly logs: RequestLog[] = [];
  private readonly random: Random;
  private now = 0;

  constructor(
    readonly arrival: Arrival,
    private readonly conditions: Conditions,
    private readonly linkKey: number,
  ) {
    this.random = stream(derive(arrival.key, -2));
    const { page } = arrival;
    const pod = itemAt(replicasOf(page.app), this.random());
    if (!conditions.of(pod).up) return;
    // The web handler opens the root span and then calls its own pod's port.
    this.span(-1, pod, page, 'request', (root) => {
      const refusal = this.admit(pod);
      if (refusal === OK) return this.work(root, pod, page);
      this.log(pod, failureLine({ operation: page, optional: false }, refusal));
      return refusal;
    });
  }

  private span(
    parent: number,
    pod: Pod,
    operation: Operation,
    side: RequestSpan['side'],
    run: (index: number) => Status,
  ): Status {
    const span: RequestSpan = { parent, pod, operation, side, start: this.now, end: 0, status: OK };
    span.status = run(this.spans.push(span) - 1);
    span.end = this.now;
    return span.status;
  }

  private call(parent: number, from: Pod, operation: Operation): Status {
    const to = itemAt(replicasOf(operation.app), this.random());
    return this.span(parent, from, operation, 'external', (client) => {
      this.now += this.vary(operation.transitMicros / 2);
      const status = this.cross(from, to) ? this.answer(client, from, to, operation) : TIMED_OUT;
      this.now += this.vary(operation.transitMicros / 2);
      return status;
    });
  }

  private answer(client: number, from: Pod, to: Pod, operation: Operation): Status {
    if (!this.conditions.of(to).up) return UNAVAILABLE;
    const refusal = this.admit(to);
    if (refusal !== OK) return refusal;
    const status =
      to.app === 'redis-cart'
        ? this.work(client, to, operation)
        : this.span(client, to, operation, 'request', (server) => this.work(server, to, operation));
    return this.cross(to, from) ? status : TIMED_OUT;
  }

  private cross(from: Pod, to: Pod): boolean {
    const moment =
      Math.floor(this.arrival.second / JITTER_MEMORY_SECONDS) * PODS.length + from.index;
    const link = this.conditions.link(from, to);
    const delay = drawDelay(link, this.random, derive(this.linkKey, moment));
    this.now += delay;
    return delay < TIMEOUT_MICROS;
  }

  private admit(pod: Pod): Status {
    const { resets, holdMicros } = this.conditions.of(pod);
    if (resets) {
      this.now += this.vary(100);
      return UNAVAILABLE;
    }
    this.now += holdMicros;
    return holdMicros < TIMEOUT_MICROS ? OK : TIMED_OUT;
  }

  private work(span: number, pod: Pod, operation: Operation): Status {
    const { slowdown, waitMicros } = this.conditions.of(pod);
    this.now += this.vary(operation.workMicros * slowdown) + this.wait(waitMicros);
    for (const step of operation.steps) {
      if (!('operation' in step)) {
        this.log(pod, step);
        continue;
      }
      const status = this.call(span, pod, step.operation);
      this.now += this.wait(waitMicros);
      if (status === OK) continue;
      this.log(pod, failureLine(step, status));
      if (!step.optional) return INTERNAL;
    }
    return OK;
  }

  private log(pod: Pod, line: Line): void {
    this.logs.push({ pod, line, time: this.now });
  }

  /** Skewed to the right, with a rare hiccup such as a garbage collection. */
  private vary(mean: number): number {
    const usual = 0.75 + this.random() * this.random();
    return mean * USUAL_FACTOR * usual * (this.random() < HICCUP_CHANCE ? HICCUP_FACTOR : 1);
  }

  private wait(mean: number): number {
    return mean * 4 * this.random() * this.random();
  }
}
