// What one section of a target file gives. They are put together into a Backend.
import type { FailureData } from '@contract/failure';
import type { FaultEffect } from '@contract/faults/faultDefinition';
import type { Inventory } from '@contract/faults/inventory';
import type { ClusterService, Connection } from '@contract/targets/connection';
import { SECOND, type Clock, type Millis, type TimeRange } from '@contract/time';
import type { Sample } from '../formats/rows';
import type { Batches } from '../jobs/streams';
import type { Call } from '../store/model';
import type {
  AllMetricsFilter,
  Backend,
  LogFilter,
  LogSignal,
  ReadContext,
  RowFilter,
  SpanSignal,
} from './backend';
import type { Access, Api } from './http/api';

/** What a section needs from the rest of its target. */
export interface SectionContext {
  /** The target's on this machine, from where its file lies. It outlasts edits to the file. */
  id: string;
  /** The target's, which is the same on every machine. */
  name: string;
  /** The target file's, to which paths are relative. */
  folder: string;
  /** When the target file was last saved, if it has been. */
  writtenAt?: number;
  /** Where this machine keeps what undoes the target's faults. */
  faultsFolder: string;
  /** The variables that hold the target's secrets. */
  secretNames: string[];
  /** The commands of a kubeconfig that the user has seen. Left out, any may run. */
  approvedCommands?: string[][];
  /** The target's, if it is in a cluster. */
  namespaces?: string[];
  now: Clock;
  connect(connection: Connection): Api;
  /**
   * For defaults that follow the target's services. A `discover` must not call it.
   * `onOutage` is told why the cluster's or the driver's list is missing or out of date.
   */
  inventory(onOutage?: (failure: FailureData) => void): Promise<Inventory>;
}

export interface Checkable {
  /** Throws a Failure that says what to fix, or gives warnings. */
  check(signal?: AbortSignal): Promise<FailureData[]>;
}

/** The cluster of the `kubernetes` section, or else that of Chaos Mesh. */
export interface ClusterPart extends Checkable {
  inventory(signal?: AbortSignal): Promise<Inventory>;
  /** The way to a Service through the API's proxy. */
  serviceAccess(service: ClusterService): Promise<Access>;
}

/** What a source has lately seen. Pods are named as its rows name them. */
export interface Discovery {
  services: { name: string; pods: string[] }[];
  calls: Call[];
}

interface Source<Filter> extends Checkable {
  discover(signal?: AbortSignal): Promise<Discovery>;
  /** About how many rows a read would download, at far less than its cost. */
  estimate(range: TimeRange, filter: Filter, signal?: AbortSignal): Promise<number>;
}

export interface LogSource extends LogSignal, Source<LogFilter> {}

export interface SpanSource extends SpanSignal, Source<RowFilter> {}

/** Without a name, for every metric. */
export type MetricsFilter = AllMetricsFilter & { name?: string };

export interface MetricSource
  extends Pick<Backend, 'metrics' | 'podMetrics'>, Source<MetricsFilter> {
  /** Every metric, in fewer requests than name by name. */
  readAll(range: TimeRange, filter: AllMetricsFilter, context?: ReadContext): Batches<Sample>;
  /** The present value of each series of a PromQL query. */
  query(promql: string, signal?: AbortSignal): Promise<number[]>;
}

export interface FaultOrder {
  name: string;
  service: string;
  pods: string[];
  effect: FaultEffect;
  duration: Millis;
}

/** What the system itself confirms. */
export interface FaultState {
  phase: 'pending' | 'active' | 'ended';
  /** The pods on which it took hold. With none, it never did. */
  pods: string[];
  start?: Millis;
  end?: Millis;
  /** Why it has not taken hold, where the system says. */
  reason?: string;
}

/** How long a fault waits for its driver's inventory. */
export const INVENTORY_TIMEOUT = 15 * SECOND;

/** Puts faults into a real system. A handle is plain JSON without secrets, and undoes its fault. */
export interface FaultDriver<Handle = unknown> extends Checkable {
  /** Only what may be hit. */
  inventory(signal?: AbortSignal): Promise<Inventory>;
  /** Where its faults go, if the target file alone does not settle that. */
  address?(): Promise<string>;
  /** Refuses what is not allowed, and changes nothing. */
  prepare(order: FaultOrder): Promise<Handle>;
  /** From here on, the fault ends by its deadline even if this process is killed. */
  start(handle: Handle): Promise<void>;
  observe(handle: Handle): Promise<FaultState>;
  /** Resolves once it is undone. Safe to repeat, and for a fault that never started. */
  stop(handle: Handle): Promise<FaultState>;
  /** True if undoing one would undo the other, so that they may not overlap. */
  interferes?(one: Handle, other: Handle): boolean;
  /** Drops what the driver itself keeps of a fault that the user has undone by hand. */
  forget?(handle: Handle): Promise<void>;
  /**
   * This target's faults that the system still holds, whichever process or machine began them.
   * Names may repeat. A handle has at least those of its members from `prepare` that identify it.
   */
  leftovers(): Promise<{ name: string; handle: Handle }[]>;
}
