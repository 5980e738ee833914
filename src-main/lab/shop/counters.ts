import { DAY } from '@contract/time';
import type { Conditions } from './conditions';
import { replicasOf, PODS, type Pod } from './pods';
import { derive, drift, keyFor } from './random';
import { ratesOf } from './rates';
import { RecentCache } from './recentCache';
import { SLOTS, type Noise, type Slot } from './slots';
import { indexAt, type Stretch, type Timeline } from './timeline';
import { MEAN_REQUESTS_PER_SECOND, type Traffic } from './traffic';
import type { ShopOptions } from './types';

const CHECKPOINTS_KEPT = 128;
const CHECKPOINT_EVERY_DAYS = 16;

/** Noise is a clock that runs a little ahead or behind, so counters never go backwards. */
const SHARE_NOISE = { seconds: 23, swing: 0.08 };
const COST_NOISE = { seconds: 37, swing: 0.12 };
/** What a pod does on its own is steadier than what it does for callers. */
const IDLE_NOISE_SHARE = 0.4;

/** Requests and seconds since the epoch, as one counter sees them. */
interface Progress {
  requests: number;
  seconds: number;
}

const GROUPS = [...Map.groupBy(SLOTS, ({ pod, noise }) => `${pod.name} ${noise}`).values()];
const RESTARTING = PODS.map((pod) => SLOTS.filter((slot) => slot.pod === pod && slot.restarts));

export interface Reading {
  time: number;
  conditions: Conditions;
  /** By slot, since the origin or the pod's last restart. */
  totals: Float64Array;
}

/** Within a stretch every counter is linear in requests and time, so no request is replayed. */
export class Counters {
  private readonly checkpoints = new RecentCache<number, Float64Array>(CHECKPOINTS_KEPT);
  private readonly shareKey: number;
  private readonly costKey: number;

  constructor(
    private readonly options: ShopOptions,
    private readonly traffic: Traffic,
    private readonly timeline: Timeline,
  ) {
    this.shareKey = keyFor(options.seed, 'share');
    this.costKey = keyFor(options.seed, 'cost');
  }

  /** The growth of a counter over a time that the stretches cover. It needs no history. */
  increase(stretches: readonly Stretch[], slot: Slot, from: number, to: number): number {
    let sum = 0;
    for (let at = indexAt(stretches, from); ; at++) {
      const stretch = stretches[at];
      if (!stretch || stretch.start >= to) return sum;
      const { perRequest, perSecond } = ratesOf(stretch.conditions);
      const [start, end] = [Math.max(from, stretch.start), Math.min(to, stretch.end)];
      const before = this.progress(slot, start, this.traffic.requestsBy(start / 1000));
      const after = this.progress(slot, end, this.traffic.requestsBy(end / 1000));
      sum += (perRequest[slot.index] ?? 0) * (after.requests - before.requests);
      sum += (perSecond[slot.index] ?? 0) * (after.seconds - before.seconds);
    }
  }

  /** All totals at `first` and then every `step`, up to `last`. None may lie before the origin. */
  *readings(first: number, last: number, step: number): Generator<Reading> {
    // Starting a day early keeps checkpoints well clear of the present, where faults still change.
    const firstDay = Math.floor(first / DAY) - 1;
    const totals = this.checkpoint(firstDay);
    let time = first;
    for (let day = firstDay; time <= last; day++) {
      const dayEnd = Math.min((day + 1) * DAY, last + 1);
      for (const stretch of this.timeline.stretches(day * DAY, dayEnd)) {
        for (; time < stretch.end; time += step) {
          const reading = totals.slice();
          this.advance(reading, { ...stretch, end: time });
          yield { time, conditions: stretch.conditions, totals: reading };
        }
        this.advance(totals, stretch);
      }
    }
  }

  /** Sums always go day by day, so they come out the same whichever checkpoint they start from. */
  private checkpoint(wanted: number): Float64Array {
    const originDay = Math.floor(this.options.origin / DAY);
    let day = wanted;
    while (day > originDay && !this.checkpoints.get(day)) day--;
    const totals = this.checkpoints.get(day)?.slice() ?? new Float64Array(SLOTS.length);
    while (day < wanted) {
      for (const stretch of this.timeline.stretches(day * DAY, (day + 1) * DAY)) {
        this.advance(totals, stretch);
      }
      day++;
      if (day === wanted || day % CHECKPOINT_EVERY_DAYS === 0) {
        this.checkpoints.set(day, totals.slice());
      }
    }
    return totals;
  }

  private advance(totals: Float64Array, { start, end, conditions }: Stretch): void {
    const { perRequest, perSecond } = ratesOf(conditions);
    const requestsBefore = this.traffic.requestsBy(start / 1000);
    const requestsAfter = this.traffic.requestsBy(end / 1000);
    for (const group of GROUPS) {
      const [slot] = group;
      if (!slot) continue;
      const before = this.progress(slot, start, requestsBefore);
      const after = this.progress(slot, end, requestsAfter);
      const requests = after.requests - before.requests;
      const seconds = after.seconds - before.seconds;
      for (const { index } of group) {
        const growth = (perRequest[index] ?? 0) * requests + (perSecond[index] ?? 0) * seconds;
        totals[index] = (totals[index] ?? 0) + growth;
      }
    }
    for (const pod of PODS) {
      if (conditions.of(pod).up) continue;
      for (const { index } of RESTARTING[pod.index] ?? []) totals[index] = 0;
    }
  }

  private progress({ pod, noise }: Slot, time: number, requests: number): Progress {
    const lead = this.lead(pod, noise, time / 1000);
    return {
      requests: requests + lead * MEAN_REQUESTS_PER_SECOND,
      seconds: time / 1000 + lead * IDLE_NOISE_SHARE,
    };
  }

  /** How many seconds a pod's noisy clock is ahead. */
  private lead(pod: Pod, noise: Noise, second: number): number {
    if (noise === 'none') return 0;
    const wander = (key: number, { index }: Pod, { seconds, swing }: typeof COST_NOISE): number =>
      ((swing * seconds) / 2) * drift(derive(key, index), second / seconds);
    if (noise === 'cost') return wander(this.costKey, pod, COST_NOISE);
    // What one replica gains the next one loses, so both ends of an edge count the same calls.
    const next =
      replicasOf(pod.app).find(({ index }) => index > pod.index) ?? replicasOf(pod.app)[0];
    return (
      wander(this.shareKey, pod, SHARE_NOISE) - wander(this.shareKey, next ?? pod, SHARE_NOISE)
    );
  }
}
