import { toResult } from '@contract/failure';
import { stillInPlace } from '@contract/faults/gameDay';
import { MINUTE, systemClock, type Clock } from '@contract/time';
import type { Injector } from '../backends/backend';
import { RunningCampaigns } from '../backends/safety';
import { openTarget } from '../backends/target';
import { Dispatcher } from './dispatcher';
import { Firings } from './faults/firings';
import { keptToOneCluster } from './faults/sameCluster';
import { Schedule } from './faults/schedule';
import { CampaignGate } from './gameDay/campaignGate';
import type { GameDay } from './gameDay/gameDay';
import { Outcomes } from './gameDay/outcomes';
import { ProbeLog } from './gameDay/probeLog';
import { Recorder } from './gameDay/recorder';
import { TargetFaults } from './gameDay/targetFaults';
import type { LabTarget } from './options';
import type { Database } from './store/database';
import type { System } from './system';
import { targetWindows } from './telemetry/targetWindows';

const MAX_CAMPAIGN_WAIT = 5 * MINUTE;

/** A real system. `now` drives the schedule; what is observed bears the machine's own time. */
export function targetSystem(
  database: Database,
  options: LabTarget & { dataDir: string },
  now: Clock,
): System {
  const {
    file,
    secrets,
    approvedCommands,
    home,
    kubeContext,
    dataDir,
    maxCampaignWait: maxWait = MAX_CAMPAIGN_WAIT,
  } = options;
  const opened = openTarget(file, { secrets, approvedCommands, home, kubeContext });
  const target = { ...opened, driver: keptToOneCluster(opened, dataDir) };
  const { driver, probes, faultsFolder: folder } = target;
  const firings = new Firings(database);
  const outcomes = new Outcomes(database);
  const dispatcher = new Dispatcher();

  // An order only goes on record. It is carried out once its transaction has been kept.
  const injector: Injector = {
    start(firing) {
      outcomes.begin(firing.name, firing.start, firing);
      dispatcher.wake();
    },
    stop(name) {
      gate.release(name);
      // After the dispatcher, which takes up a firing that fell due just now.
      queueMicrotask(() => void gameDay.stop(name).catch((error: unknown) => console.error(error)));
    },
  };
  const schedule = new Schedule(database, injector, now);
  const gate = new CampaignGate({ database, schedule, outcomes, now, maxWait });
  const probeLog = new ProbeLog(database, probes);
  // `arena stop --target` and the campaigns of the command line are other processes.
  const running = new RunningCampaigns(folder);
  const faults = new TargetFaults({
    runner: driver && { driver, folder, probes, now: systemClock },
    recorder: new Recorder(database, firings, outcomes, now),
    outcomes,
    gate,
    probeLog,
    toStop: () => running.toStop(),
    now,
  });

  /** The campaigns with a fault that acts or is held back. */
  const busyCampaigns = (): string[] => [
    ...faults.campaigns(),
    ...gate.waiting().map(({ campaign }) => campaign),
  ];

  const begunCampaigns = (): string[] => [
    ...new Set([...busyCampaigns(), ...gate.ongoing().map(({ campaign }) => campaign)]),
  ];
  const endCampaign = (campaign: string): void =>
    gate.stop(campaign, { code: 'campaign-stopped', params: { campaign } });

  function heedStopRequests(): void {
    for (const campaign of running.toStop()) {
      endCampaign(campaign);
      void faults.stopStarting(campaign).catch((error: unknown) => console.error(error));
    }
  }

  const gameDay: GameDay = {
    status: () => ({
      now: now(),
      active: faults.active(),
      waiting: gate.waiting(),
      coolingDown: gate.ongoing().filter(({ campaign }) => !busyCampaigns().includes(campaign)),
      notices: outcomes.notices(),
    }),
    stop: (name) => faults.stop(name),
    async stopAll() {
      const own = begunCampaigns();
      const asking = toResult(() => running.stopOthers());
      const stopping = faults.stopAll();
      try {
        for (const campaign of own) endCampaign(campaign);
      } finally {
        await stopping;
      }
      const asked = await asking;
      const campaigns = [...own, ...(asked.ok ? asked.value.names : [])];
      return { ...(await stopping), ...(campaigns.length > 0 && { campaigns }) };
    },
    outcomes: (range) => outcomes.dueIn(range),
    dismiss: (ids) => outcomes.dismiss(ids),
    probes: (range) => probeLog.read(range),
  };

  const backend = { ...target.telemetry, faults: injector };
  return {
    target,
    backend,
    firings,
    schedule,
    gameDay,
    windows: targetWindows(target, firings),
    now,
    start() {
      probeLog.start();
      faults.recover();
      dispatcher.start([
        { startDue: heedStopRequests },
        faults,
        { startDue: schedule.fireDue },
        { startDue: () => running.keep(begunCampaigns()) },
      ]);
    },
    async close() {
      dispatcher.stop();
      const { failed } = await faults.close().finally(() => probeLog.close());
      await toResult(() => running.keep([]));
      if (failed.length > 0) throw stillInPlace(failed);
    },
  };
}
