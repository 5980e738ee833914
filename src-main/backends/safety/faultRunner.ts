import { toResult, type FailureData } from '@contract/failure';
import type { FaultOrder } from '../parts';
import { DEFAULT_TIMING, FaultRun, type RunContext } from './FaultRun';
import { Journal } from './journal';
import { clearLeftovers, forgetLeftover } from './leftovers';
import { ending, type ActiveFault, type FaultOutcome } from './outcome';

export interface FaultRunnerOptions extends Omit<RunContext, 'journal' | 'timing'> {
  /** The target's `faultsFolder`. */
  folder: string;
  timing?: Partial<RunContext['timing']>;
}

export interface FaultRunner {
  /**
   * Undoes what dead processes left, and leaves the faults of living ones alone. An undo that
   * fails is tried again until `close`.
   */
  recover(): Promise<FaultOutcome[]>;
  /** Resolves when the fault is over, and never rejects. */
  run(order: FaultOrder): Promise<FaultOutcome>;
  /** Includes those whose undo has failed, and is being retried. */
  active(): ActiveFault[];
  /** Null if this runner has no such fault. */
  stop(name: string): Promise<FaultOutcome | null>;
  stopAll(): Promise<FaultOutcome[]>;
  /** Also ends the faults that other processes and machines put into this target. */
  stopEverywhere(): Promise<FaultOutcome[]>;
  /** Gives up on a leftover whose undo fails. False if there is none, or its owner still tries. */
  forget(name: string): Promise<boolean>;
  /** Stops all, and starts no more. */
  close(): Promise<FaultOutcome[]>;
}

export function createFaultRunner({ folder, timing, ...rest }: FaultRunnerOptions): FaultRunner {
  const context = {
    ...rest,
    journal: new Journal(folder),
    timing: { ...DEFAULT_TIMING, ...timing },
  };
  let runs: FaultRun[] = [];
  let isClosed = false;
  let recoveryTimer: NodeJS.Timeout | undefined;

  const openRuns = (): FaultRun[] => (runs = runs.filter(({ isOpen }) => isOpen));
  const find = (name: string): FaultRun | undefined =>
    openRuns().find(({ fault }) => fault.order.name === name);
  const stopAll = (): Promise<FaultOutcome[]> => Promise.all(openRuns().map((run) => run.stop()));

  function clear(result: 'recovered' | 'stopped', onEnd = context.onEnd): Promise<FaultOutcome[]> {
    const own = openRuns();
    return clearLeftovers({ ...context, onEnd }, result, (id) => own.some((run) => run.id === id));
  }

  async function recover(onEnd = context.onEnd): Promise<FaultOutcome[]> {
    const outcomes = await clear('recovered', onEnd);
    if (!isClosed && outcomes.some(({ order, undoFailure }) => order && undoFailure)) {
      // The failure has been told once.
      const onUndone = (one: FaultOutcome): void => {
        if (!one.undoFailure) context.onEnd?.(one);
      };
      const retry = (): void => void toResult(() => recover(onUndone));
      recoveryTimer = setTimeout(retry, context.timing.undoRetryLater).unref();
    }
    return outcomes;
  }

  async function decline(order: FaultOrder, failure: FailureData): Promise<FaultOutcome> {
    const nothing = { observed: null, undoFailure: null };
    const outcome = { ...ending('failed', failure), name: order.name, order, ...nothing };
    await toResult(() => context.onEnd?.(outcome));
    return outcome;
  }

  return {
    recover: () => recover(),
    run(order) {
      const { name } = order;
      if (isClosed) return decline(order, { code: 'cancelled', params: {} });
      if (find(name)) return decline(order, { code: 'fault-already-active', params: { name } });
      const run = new FaultRun(order, context);
      runs.push(run);
      return run.outcome;
    },
    active: () => openRuns().map(({ fault }) => fault),
    stop: async (name) => (await find(name)?.stop()) ?? null,
    stopAll,
    stopEverywhere: async () => (await Promise.all([stopAll(), clear('stopped')])).flat(),
    forget: (name) => forgetLeftover(context, name),
    async close() {
      isClosed = true;
      clearTimeout(recoveryTimer);
      const outcomes = await stopAll();
      await Promise.all(openRuns().map((run) => run.abandon()));
      return outcomes;
    },
  };
}
