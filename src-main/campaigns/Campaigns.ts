import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import {
  faultsOf,
  isCancellable,
  isFinished,
  type Campaign,
  type Plan,
  type Slot,
  type SlotState,
} from '@contract/faults/campaigns';
import { Failure, hasCode } from '@contract/failure';
import type { FiringOutcome } from '@contract/faults/gameDay';
import { isSameFault, type SavedFault } from '@contract/faults/savedFault';
import { oneOffProblem, soonestStart, YEAR } from '@contract/faults/schedule';
import { timeRange, type Clock, type Millis } from '@contract/time';
import type { WorkContext } from '../jobs/work';
import type { PlatformClient } from '../client';
import { followTarget } from './followTarget';

/** Where the plans are kept. A write is on disk when it returns. */
export interface CampaignStore {
  read: () => Campaign[];
  write: (campaigns: Campaign[]) => void;
}

export interface Server {
  profileId: string;
  client: PlatformClient;
  /** By the server's clock. */
  now: Clock;
}

/** What the server holds. Only a target's lab has outcomes that bear on a plan. */
interface ServerFaults {
  saved: SavedFault[];
  outcomes: FiringOutcome[] | null;
}

async function readServerFaults(
  { client, now }: Server,
  campaigns: Campaign[],
): Promise<ServerFaults> {
  const saved = await client.faults.saved();
  if (!client.gameDay.guardsCampaigns) return { saved, outcomes: null };
  // Read second, so that a fault that has just left the list is sure to have its outcome.
  const start = Math.min(...campaigns.map(({ range }) => range.start));
  const outcomes = await client.gameDay.outcomes(timeRange(start, Math.max(start, now()) + YEAR));
  return { saved, outcomes };
}

type Step = (slot: Slot, faults: PlatformClient['faults']) => Promise<SlotState>;

/** The server's list outranks our notes: an answer may have been lost, or a fault deleted by hand. */
function stateOn(saved: SavedFault[], { fault, state, start }: Slot, now: Millis): SlotState {
  if (!fault) return state;
  if (saved.some((other) => isSameFault(other, fault))) return 'scheduled';
  if (state !== 'scheduled') return state;
  return start > now ? 'cancelled' : 'removed';
}

/** Refuses a plan that a server which holds `saved` could not carry out whole. */
export function requireFeasible({ client, now }: Server, plan: Plan, saved: SavedFault[]): void {
  const faults = faultsOf(plan);
  const taken = faults.find(({ name }) => saved.some((other) => other.name === name));
  if (taken) throw new Failure('campaign-name-taken', { name: taken.name });
  const soonest = soonestStart(now());
  if (plan.slots.some(({ start }) => start < soonest)) throw new Failure('campaign-too-soon');
  if (oneOffProblem(plan.range.end, now())) throw new Failure('campaign-too-far');
  client.faults.requireRoom(faults.length, saved);
}

/**
 * Carries plans out on a server. Every job first reads what the server holds and stops at its first
 * failure, so no write is repeated without a look at its outcome.
 */
export class Campaigns {
  private readonly busy = new Set<string>();

  constructor(private readonly store: CampaignStore) {}

  /** Newest first. Without the server, they are listed as last known. */
  async list(server: Server): Promise<Campaign[]> {
    const open = this.of(server.profileId).filter(
      ({ id, slots }) =>
        !this.busy.has(id) && slots.some(({ state }) => state !== 'removed' && state !== 'missed'),
    );
    const held = open.length > 0 ? await readServerFaults(server, open).catch(() => null) : null;
    for (const campaign of open) {
      // A job that has run meanwhile knows better than this list.
      const isUntouched = !this.busy.has(campaign.id) && this.store.read().includes(campaign);
      if (held && isUntouched) this.align(campaign, held, server.now());
    }
    return this.of(server.profileId);
  }

  require(profileId: string, id: string): Campaign {
    const campaign = this.of(profileId).find((other) => other.id === id);
    if (!campaign) throw new Failure('campaign-unknown');
    return campaign;
  }

  /** Keeps a plan that the server can still carry out. Nothing is sent yet. */
  async create(server: Server, plan: Plan): Promise<Campaign> {
    const { profileId, client } = server;
    const saved = await client.faults.saved();
    if (this.of(profileId).some(({ name }) => name === plan.name)) {
      throw new Failure('campaign-name-taken', { name: plan.name });
    }
    requireFeasible(server, plan, saved);
    const campaign = { ...plan, id: randomUUID(), profileId };
    this.store.write([campaign, ...this.store.read()]);
    return campaign;
  }

  /** Sends what the server lacks, whether for the first time or after an interruption. */
  submit(server: Server, id: string, context: WorkContext = {}): Promise<void> {
    const isGuarded = server.client.gameDay.guardsCampaigns;
    const send: Step = async ({ fault, start }, faults) => {
      if (!fault) return 'scheduled';
      const campaign = isGuarded ? this.require(server.profileId, id).name : undefined;
      // Cron text has no year: sent late, it would fire in twelve months.
      if (start < soonestStart(server.now())) return 'missed';
      try {
        await faults.inject(fault, { campaign });
      } catch (error) {
        if (!hasCode(error, 'fault-name-taken')) throw error;
        // An earlier request may have been slower than the list that we read.
        const isOurs = (await faults.saved()).some((other) => isSameFault(other, fault));
        if (!isOurs) throw new Failure('campaign-conflict', { name: fault.name });
      }
      return 'scheduled';
    };
    return this.work(server, id, context, ({ state }) => state === 'waiting', send, {
      sends: true,
    });
  }

  /** Takes back all that has not begun, the soonest first. */
  cancelRest(server: Server, id: string, context: WorkContext = {}): Promise<void> {
    const cancel: Step = async (slot, faults) => {
      if (!isCancellable(slot, server.now())) return slot.state;
      if (slot.fault && slot.state === 'scheduled') await faults.remove(slot.fault.name);
      return 'cancelled';
    };
    return this.work(server, id, context, (slot) => isCancellable(slot, server.now()), cancel);
  }

  /** AIOpsArena would fire them again next year. Their ground truth stays. */
  removeFinished(server: Server, id: string, context: WorkContext = {}): Promise<void> {
    const remove: Step = async ({ fault }, faults) => {
      if (fault) await faults.remove(fault.name);
      return 'removed';
    };
    return this.work(server, id, context, (slot) => isFinished(slot, server.now()), remove);
  }

  forget(profileId: string, id: string): void {
    const campaign = this.require(profileId, id);
    if (this.busy.has(id)) throw new Failure('campaign-busy');
    this.store.write(this.store.read().filter((other) => other !== campaign));
  }

  private async work(
    server: Server,
    id: string,
    { signal, onProgress }: WorkContext,
    isDue: (slot: Slot) => boolean,
    step: Step,
    { sends = false } = {},
  ): Promise<void> {
    let campaign = this.require(server.profileId, id);
    if (this.busy.has(id)) throw new Failure('campaign-busy');
    this.busy.add(id);
    try {
      const client = signal ? server.client.withSignal(signal) : server.client;
      const held = await readServerFaults({ ...server, client }, [campaign]);
      campaign = this.align(campaign, held, server.now());
      const due = [...campaign.slots.entries()].filter(([, slot]) => isDue(slot));
      if (sends) {
        const soonest = soonestStart(server.now());
        const coming = due.filter(([, { fault, start }]) => fault && start >= soonest);
        client.faults.requireRoom(coming.length, held.saved);
      }
      for (const [done, [index, slot]] of due.entries()) {
        signal?.throwIfAborted();
        const state = await step(slot, client.faults);
        campaign = this.keep({
          ...campaign,
          slots: campaign.slots.with(index, { ...slot, state }),
        });
        onProgress?.({ done: done + 1, total: due.length });
      }
    } finally {
      this.busy.delete(id);
    }
  }

  private align(campaign: Campaign, { saved, outcomes }: ServerFaults, now: Millis): Campaign {
    const savedOf = ({ fault }: Slot): SavedFault | undefined =>
      saved.find((other) => fault && isSameFault(other, fault));
    const { range, slots } = outcomes ? followTarget(campaign, savedOf, outcomes) : campaign;
    const aligned = slots.map((slot) => ({ ...slot, state: stateOn(saved, slot, now) }));
    const next = { ...campaign, range, slots: aligned };
    return isDeepStrictEqual(next, campaign) ? campaign : this.keep(next);
  }

  private keep(next: Campaign): Campaign {
    this.store.write(this.store.read().map((other) => (other.id === next.id ? next : other)));
    return next;
  }

  private of(profileId: string): Campaign[] {
    return this.store.read().filter((campaign) => campaign.profileId === profileId);
  }
}
