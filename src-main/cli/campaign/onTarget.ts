import { Failure } from '@contract/failure';
import { faultsOf, type Plan } from '@contract/faults/campaigns';
import { TELEMETRY_SIGNALS } from '@contract/telemetry/gaps';
import { millis, MINUTE, SECOND, toIso } from '@contract/time';
import { createFaultRunner, RunningCampaigns } from '../../backends/safety';
import { pause } from '../../backends/safety/pause';
import { exportTarget, type OpenTarget } from '../../backends/target';
import { hittableInventory, warnOfSources } from '../experiment/checks';
import { probeMetrics } from '../experiment/window';
import { reportRecovered } from '../faultReports';
import { warn } from '../output';
import { LabelsFile } from './labelsFile';
import type { CampaignFlags } from './plan';
import { runSlots } from './slots';
import { INTERRUPTED, type Run, type Venue } from './venue';

const WATCH_EVERY = 200;

type TargetFlags = Pick<
  CampaignFlags,
  'start' | 'before' | 'coolDown' | 'maxWait' | 'settle' | 'step'
>;

/** The user's own system, driven by this process under the safety rules. */
export async function targetVenue(open: OpenTarget, flags: TargetFlags): Promise<Venue> {
  const { driver, probes, faultsFolder: folder, context } = open;
  if (!driver) throw new Failure('no-faults-offered');
  const inventory = await hittableInventory(open, driver);
  const leadIn = flags.before ?? MINUTE;

  /** Refuses now what the driver would refuse hours later. */
  const check = async (plan: Plan): Promise<void> => {
    if (flags.start !== undefined && flags.start < context.now()) {
      throw new Failure('campaign-too-soon');
    }
    const duration = millis((plan.slots[0]?.duration ?? 0) * SECOND);
    const distinct = new Map(
      faultsOf(plan).map((one) => [JSON.stringify([one.app, one.effect]), one]),
    );
    for (const { name, app: service, pods, effect } of distinct.values()) {
      await driver.prepare({ name, service, pods, effect, duration });
    }
  };

  const run = async (planned: Plan, path: string, interrupted: AbortSignal): Promise<Run> => {
    const running = new RunningCampaigns(folder);
    const asked = new AbortController();
    const signal = AbortSignal.any([interrupted, asked.signal]);
    // `arena stop` undoes an active fault itself, and cannot know of one that is only starting.
    const checkForStop = (): void => {
      if (running.toStop().length === 0) return;
      asked.abort();
      if (runner.active().some(({ phase }) => phase === 'starting')) void runner.stopAll();
    };
    const runner = createFaultRunner({
      driver,
      folder,
      probes,
      now: context.now,
      onChange({ phase, order }) {
        if (phase !== 'active') return;
        if (running.toStop().length > 0) void runner.stopAll();
        else warn(`The fault ${order.name} is active.`);
      },
    });
    interrupted.addEventListener('abort', () => void runner.stopAll());
    const labelsFile = new LabelsFile(path);

    running.keep([planned.name]);
    const timer = setInterval(checkForStop, WATCH_EVERY);
    probes.watch();
    let ran;
    try {
      reportRecovered(await runner.recover());
      warn(
        `Watching ${open.target.name}. It ends at about ${toIso(planned.range.end)}, or with Ctrl+C.`,
      );
      void warnOfSources(open, signal);
      const parts = {
        runner,
        driver,
        probes,
        inventory,
        now: context.now,
        keepLabels: labelsFile.keep,
      };
      ran = await runSlots(planned, { ...flags, ...parts }, signal);
    } finally {
      await runner.close();
      clearInterval(timer);
      running.keep([]);
      probes.close();
    }

    const { plan, labels } = ran;
    const stop = ran.stop ?? (signal.aborted ? INTERRUPTED : undefined);
    if (labels.length === 0) return { plan, labels, stop };
    const save: Run['save'] = (saving) => {
      const { range } = plan;
      const samples = probeMetrics(probes.samples(range));
      const request = { range, path, labels, samples, step: flags.step, campaign: plan };
      return labelsFile.untilSaved(range, async () => {
        if (TELEMETRY_SIGNALS.some((one) => open.sources[one])) await pause(flags.settle, saving);
        return exportTarget(open, { ...request, skipsTooLarge: true }, { signal: saving });
      });
    };
    return { plan, labels, stop, save };
  };

  const start = flags.start ?? millis(Math.ceil((context.now() + leadIn) / SECOND) * SECOND);
  return { inventory, start, leadIn, tick: SECOND, check, run };
}
