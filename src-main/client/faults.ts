import { isWireDuration } from '@contract/duration';
import { describeFailure, Failure, hasCode, toFailureData } from '@contract/failure';
import { requireNone } from '@contract/faults/clusterLimits';
import { faultDefinitionSchema, type FaultDefinition } from '@contract/faults/faultDefinition';
import { faultEnd, groupFaultRows, type Fault, type FaultRow } from '@contract/faults/faults';
import { inventorySchema, type Inventory } from '@contract/faults/inventory';
import { isSameFault, lackOfRoom, savedType, type SavedFault } from '@contract/faults/savedFault';
import { hasServerQuirks, serverProblems } from '@contract/serverQuirks';
import {
  DAY,
  floorSeconds,
  seconds,
  secondsToMillis,
  timeRange,
  type Millis,
  type TimeRange,
} from '@contract/time';
import { z } from 'zod';
import { ENDPOINTS } from './endpoints';
import { injectBody, savedFaultAnswer, toSavedFault, type InjectOptions } from './faultWire';
import type { Transport } from './http/transport';
import { inventoryFromPods, platformFaultSchema } from './platformInventory';
import { checked, rangeQuery, unixTime } from './wire';

type StatedRow = FaultRow & { statedService?: string };

const faultRow = z
  .object({
    timestamp: unixTime,
    duration: z.number().transform(seconds),
    failure_type: z.string(),
    cmdb_id_list: z.string(),
    name: z.string().nullish(),
    service: z.string().min(1).optional().catch(undefined),
  })
  .transform((row): StatedRow => ({
    start: row.timestamp,
    duration: row.duration,
    type: row.failure_type,
    pod: row.cmdb_id_list,
    statedService: row.service,
    ...(row.name ? { name: row.name } : {}),
  }));
const faultRows = z
  .object({ ground_truth: z.array(faultRow) })
  .transform((all) => all.ground_truth);

export class Faults {
  constructor(private readonly transport: Transport) {}

  get isAIOpsArena(): boolean {
    return hasServerQuirks((capability) => this.transport.can(capability));
  }

  async inventory(): Promise<Inventory> {
    if (this.isAIOpsArena) return inventoryFromPods(await this.#pods());
    return this.transport.data(ENDPOINTS.inventory, inventorySchema);
  }

  /** Faults that began in the range, before its end. One that began earlier is not listed. */
  async history(range: TimeRange): Promise<Fault[]> {
    const query = rangeQuery(range);
    return this.#group(await this.transport.data(ENDPOINTS.faultHistory, faultRows, { query }));
  }

  /** Those that `history` leaves out although they act in the range, having begun before it. */
  async runningAtStart(range: TimeRange): Promise<Fault[]> {
    const start = secondsToMillis(rangeQuery(range).start_time);
    if (start === 0) return [];
    const earlier = await this.history(timeRange(Math.max(0, start - DAY), start));
    return earlier.filter((fault) => fault.start < start && faultEnd(fault) > start);
  }

  /** Firings in the range that lie after `now`. */
  async planned(range: TimeRange, now: Millis): Promise<Fault[]> {
    const { start_time, end_time } = rangeQuery(range);
    // The server leaves out a firing at the very start, and would list past ones too.
    const query = { start_time: Math.max(start_time - 1, floorSeconds(now)), end_time };
    if (query.start_time >= end_time) return [];
    const rows = await this.transport
      .data(ENDPOINTS.plannedFaults, faultRows, { query })
      .catch((error: unknown) => this.#blameBadFaults(error));
    if (rows.length === 0) return [];

    // The rows carry only a category.
    const types = new Map((await this.saved()).map((fault) => [fault.name, savedType(fault)]));
    return this.#group(
      rows.map((row) => ({ ...row, type: types.get(row.name ?? '') ?? row.type })),
    );
  }

  async saved(): Promise<SavedFault[]> {
    const items = await this.transport.data(ENDPOINTS.savedFaults, z.array(savedFaultAnswer));
    return items.map((item) => toSavedFault(item, this.#schema));
  }

  /** Success means saved: the fault fires when its schedule says. */
  async inject(definition: FaultDefinition, options: InjectOptions = {}): Promise<void> {
    if (options.now && !this.transport.can('inject-now'))
      throw new Failure('inject-now-unsupported');
    const fault = checked(this.#schema, definition);
    if (this.isAIOpsArena) requireNone(serverProblems(fault));
    const json = injectBody(fault, this.isAIOpsArena ? {} : options);
    await this.transport.send(ENDPOINTS.injectFault, { json });
  }

  /** Sends those that the server lacks, so that a second attempt completes the first. */
  async injectAll(definitions: FaultDefinition[]): Promise<void> {
    const held = await this.saved();
    const lacking = definitions.filter((one) => !held.some((other) => isSameFault(other, one)));
    if (lacking.length === 0) throw new Failure('fault-name-taken');
    this.requireRoom(lacking.length, held);
    for (const [index, definition] of lacking.entries()) {
      try {
        await this.inject(definition);
      } catch (error) {
        const count = definitions.length;
        const saved = count - lacking.length + index;
        if (saved === 0) throw error;
        const why = toFailureData(error);
        const [en, zh] = [describeFailure(why, 'en'), describeFailure(why, 'zh')];
        throw new Failure('faults-partly-saved', { saved, count, en, zh });
      }
    }
  }

  /** A lab would take some and refuse the rest, and then be full for everyone. */
  requireRoom(count: number, held: SavedFault[]): void {
    const failure = this.isAIOpsArena ? null : lackOfRoom(count, held.length);
    if (failure) throw failure;
  }

  /** On AIOpsArena, an unknown name is no failure. */
  remove(name: string): Promise<void> {
    return this.transport.send(ENDPOINTS.deleteFault, { json: { name } });
  }

  /** A server that states an inventory checks faults against it. A real one checks nothing. */
  get #schema(): z.ZodType<FaultDefinition> {
    return this.isAIOpsArena ? platformFaultSchema : faultDefinitionSchema;
  }

  /** Empty where the server cannot list them: it may take faults all the same. */
  async #pods(): Promise<string[]> {
    try {
      return await this.transport.data(ENDPOINTS.pods, z.array(z.string()));
    } catch (error) {
      if (hasCode(error, 'no-data', 'server-refused', 'server-crashed', 'bad-answer')) return [];
      throw error;
    }
  }

  /** AIOpsArena cuts a service's name short, so there the pod's name is the better witness. */
  #group(rows: StatedRow[]): Fault[] {
    const isTrusted = !this.isAIOpsArena;
    return groupFaultRows(
      rows.map(({ statedService, ...row }) => (isTrusted ? { ...row, statedService } : row)),
    );
  }

  /** One bad fault breaks the plan for everyone, and the server does not say which. */
  async #blameBadFaults(error: unknown): Promise<never> {
    if (!hasCode(error, 'server-refused')) throw error;
    const saved = await this.saved().catch(() => []);
    const names = saved
      .filter(({ repeat, duration }) => repeat === null || !isWireDuration(duration))
      .map(({ name }) => name);
    throw names.length > 0 ? new Failure('fault-plan-broken', { names: names.join(', ') }) : error;
  }
}
