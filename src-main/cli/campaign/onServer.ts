import { toResult } from '@contract/failure';
import { SCHEDULED } from '@contract/faults/campaignPlan';
import { faultsOf, labelsOf, wasSent, type Campaign, type Plan } from '@contract/faults/campaigns';
import { LATEST_START } from '@contract/faults/confirmation';
import { namespaceWarning } from '@contract/faults/faultWarnings';
import { stillInPlace, stopsCampaign } from '@contract/faults/gameDay';
import { auditLabels, identifiedLabels, restoredLabels } from '@contract/faults/labelAudit';
import { soonestStart } from '@contract/faults/schedule';
import { unreachableNamespace } from '@contract/serverQuirks';
import { millis, MINUTE, SECOND, systemClock, toIso, type Millis } from '@contract/time';
import { pause } from '../../backends/safety/pause';
import { Campaigns, requireFeasible, type Server } from '../../campaigns/Campaigns';
import { rangeRun, saveDataset } from '../../campaigns/datasets';
import type { PlatformClient } from '../../client';
import { warn, withProgress } from '../output';
import { tellingRecovery } from '../recovery';
import { LabelsFile } from './labelsFile';
import type { CampaignFlags } from './plan';
import { announceSlot, INTERRUPTED, type Run, type Venue } from './venue';

const END_OF_TIME = millis(Number.MAX_SAFE_INTEGER);

/** A running lab or AIOpsArena, which is sent the whole plan and fires it by its own clock. */
export async function serverVenue(
  client: PlatformClient,
  { start, before, coolDown }: Pick<CampaignFlags, 'start' | 'before' | 'coolDown'>,
  pollEvery = 5 * SECOND,
): Promise<Venue> {
  const capabilities = await client.accounts.capabilities();
  const { faults, gameDay } = client;
  const inventory = await faults.inventory();
  let clockOffset = 0;
  const now = (): Millis =>
    gameDay.isOffered ? millis(systemClock() + clockOffset) : client.now();
  const server: Server = { profileId: client.baseUrl, client, now };
  let held: Campaign[] = [];
  const campaigns = new Campaigns({ read: () => held, write: (next) => void (held = next) });

  /** Reads a lab's clock, and gives the faults that it has in place. */
  async function readStatus(): Promise<string[]> {
    if (!gameDay.isOffered) return [];
    const status = await gameDay.status();
    clockOffset = status.now - systemClock();
    return status.active.map(({ name }) => name);
  }

  const ownOf = (plan: Plan, names: string[]): string[] =>
    names.filter((name) => faultsOf(plan).some((fault) => fault.name === name));

  async function current(id: string): Promise<Campaign> {
    await campaigns.list(server);
    return campaigns.require(server.profileId, id);
  }

  /** The server needs nobody to watch, so a look that fails is only taken again. */
  async function follow(id: string, signal: AbortSignal): Promise<void> {
    let announced = 0;
    while (!signal.aborted) {
      const active = await readStatus().catch(() => null);
      const plan = await current(id);
      for (const { start: due, state } of plan.slots.slice(announced)) {
        if (due > now()) break;
        if (state === 'scheduled') announceSlot(plan, announced);
        announced++;
      }
      const end = rangeRun(plan, END_OF_TIME)?.end ?? 0;
      const isOver = now() >= end + (faults.isAIOpsArena ? LATEST_START : 0);
      if (isOver && active && ownOf(plan, active).length === 0) return;
      await pause(pollEvery, signal);
    }
  }

  /** Leaves nothing of it on the server, where it would take up room or fire again next year. */
  async function clear(id: string): Promise<Campaign> {
    await campaigns.cancelRest(server, id);
    for (const name of ownOf(await current(id), await readStatus())) {
      const { failed } = await gameDay.stop(name);
      if (failed.length > 0) throw stillInPlace(failed);
    }
    const plan = await current(id);
    for (const { fault, state } of plan.slots) {
      if (fault && state === 'scheduled') await faults.remove(fault.name);
    }
    return plan;
  }

  async function run(planned: Plan, path: string, signal: AbortSignal): Promise<Run> {
    const { id, range: whole } = await campaigns.create(server, planned);
    try {
      await campaigns.submit(server, id, { signal });
      warn(`Sent to ${client.baseUrl}. It ends at ${toIso(whole.end)}, or with Ctrl+C.`);
      await follow(id, signal);
    } catch (error) {
      if (!signal.aborted) {
        await clear(id).catch(() => warnOfLeftovers(planned));
        throw error;
      }
    }
    if (signal.aborted && faults.isAIOpsArena) {
      warn(
        'warning: An AIOpsArena server cannot stop a fault. One that has begun runs to its end.',
      );
    }
    const cleared = await toResult(() => clear(id));
    if (!cleared.ok) warnOfLeftovers(planned);
    const sent = cleared.ok ? cleared.value : await current(id);
    const labStop = sent.slots.find(({ ending }) => ending && stopsCampaign(ending))?.ending;
    const early = signal.aborted ? INTERRUPTED : (labStop?.failure ?? undefined);
    const stop = cleared.ok ? early : cleared.failure;
    const plan = faults.isAIOpsArena ? withoutUncertain(sent, now()) : sent;
    const range = rangeRun(plan, now());
    if (!range) return { plan, labels: [], stop };

    // The planned labels stand in for as long as the server cannot be asked.
    const labelsFile = new LabelsFile(path);
    await labelsFile.keep(labelsOf({ ...plan, slots: plan.slots.filter(wasSent) }));
    const { faults: patient } = signal.aborted ? client : client.patiently({ signal });
    const recorded = await patient.history(range).catch((error: unknown) => {
      labelsFile.explain(range);
      throw error;
    });
    const lacksHttp = !capabilities.includes('complete-history');
    const audit = auditLabels({ slots: plan.slots, recorded, lacksHttp, now: range.end });
    const labels = [...identifiedLabels(audit), ...restoredLabels(audit)];
    await labelsFile.keep(labels);
    const simulated = capabilities.includes('simulated');
    const source = { name: new URL(client.baseUrl).host, url: client.baseUrl, simulated };
    const request = { plan, range, lacksHttp, source, path, now: now() };
    const save: Run['save'] = (saving) =>
      labelsFile.untilSaved(range, () =>
        withProgress('Saving', (context) =>
          tellingRecovery((onRecovery) =>
            saveDataset(client, request, { ...context, signal: saving, onRecovery }),
          ),
        ),
      );
    return { plan, stop, labels, save };
  }

  await readStatus();
  return {
    inventory,
    // A minute in hand, to send every fault before the first is due.
    start: start ?? millis(soonestStart(now()) + MINUTE),
    tick: SCHEDULED.tick,
    leadIn: before ?? SCHEDULED.leadIn,
    async check(plan) {
      const saved = await faults.saved();
      requireFeasible(server, plan, saved);
      const namespace = faults.isAIOpsArena ? unreachableNamespace(saved) : null;
      if (namespace) warn(`warning: ${namespaceWarning(namespace).en}`);
      if (faults.isAIOpsArena && coolDown < LATEST_START) {
        warn(
          'warning: An AIOpsArena server starts faults late and records no names. With under 2m of cool-down, faults may overlap or get the id of a neighbour.',
        );
      }
    },
    run,
  };
}

/** AIOpsArena starts faults late, so one that was deleted soon after its time may never have run. */
const withoutUncertain = (plan: Plan, now: Millis): Plan => ({
  ...plan,
  slots: plan.slots.map((slot) =>
    slot.fault && slot.state === 'scheduled' && now < slot.start + LATEST_START
      ? { ...slot, state: 'cancelled' }
      : slot,
  ),
});

function warnOfLeftovers(plan: Plan): void {
  const names = faultsOf(plan).map(({ name }) => name);
  warn(
    `arena: WARNING: The faults ${names[0]} to ${names.at(-1)} could not all be taken back, and MAY STILL FIRE. Delete them on Fault injection.`,
  );
}
