import { serviceOf } from '../telemetry/serviceName';
import {
  millis,
  secondsToMillis,
  timeRange,
  type Millis,
  type Seconds,
  type TimeRange,
} from '../time';

export * from './templates';

/** A fault's settings by the names of its form's fields, such as `{ workers: 1, load: 80 }`. */
export type Strength = Record<string, string | number>;

/** One firing of a fault, on all the pods that it hits. */
export interface Fault {
  start: Millis;
  duration: Seconds;
  service: string;
  /** A `FaultType`, or a type we do not know, kept as it is. */
  type: string;
  pods: string[];
  /** Known for planned faults, and in the history of a server with `fault-names`. */
  name?: string;
  /** Of a campaign's fault: its name in the plan, which no other firing has. */
  id?: string;
  strength?: Strength;
  /** Restored from a campaign's plan: the server's ground truth did not hold it. */
  unconfirmed?: boolean;
}

/** Servers and exports list a fault once for each pod. */
export type FaultRow = Omit<Fault, 'pods' | 'service'> & { pod: string };

export const faultEnd = (fault: Fault): Millis =>
  millis(fault.start + secondsToMillis(fault.duration));

export const faultWindow = (fault: Fault): TimeRange => timeRange(fault.start, faultEnd(fault));

/** Joins rows into faults, in time order. The service comes from the pod: servers cut it short. */
export function groupFaultRows(rows: Iterable<FaultRow & { statedService?: string }>): Fault[] {
  const faults = new Map<string, Fault>();
  for (const { pod, statedService, ...shared } of rows) {
    const service = statedService ?? serviceOf(pod);
    const { start, duration, type, name, id } = shared;
    const key = JSON.stringify([start, duration, type, service, name, id]);
    const fault = faults.get(key) ?? { ...shared, service, pods: [] };
    if (!fault.pods.includes(pod)) fault.pods.push(pod);
    faults.set(key, fault);
  }
  return [...faults.values()]
    .map((fault) => ({ ...fault, pods: fault.pods.toSorted() }))
    .sort((a, b) => a.start - b.start || a.service.localeCompare(b.service));
}
