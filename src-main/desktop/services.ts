import { join } from 'node:path';
import { LAB_PROFILE_ID, type AppState } from '@contract/app/appState';
import { CHANNELS, type AppEvent } from '@contract/app/bridge';
import { Failure, toFailureData, type FailureData } from '@contract/failure';
import { systemClock } from '@contract/time';
import type { BrowserWindow } from 'electron';
import { Campaigns } from '../campaigns/Campaigns';
import { sliceCacheOf } from '../client/slices/SliceCache';
import { JobRegister } from '../jobs/register';
import type { Home } from '../storage/home';
import { Archives } from './Archives';
import { Dialogs } from './Dialogs';
import { Incidents } from './Incidents';
import { LiveStores } from './LiveStores';
import { logFailure } from './log';
import { notifyJobEnd } from './notifications';
import { Keychain } from './session/Keychain';
import { Labs } from './session/Labs';
import { Servers } from './session/Servers';
import { Sessions } from './session/Sessions';
import { openCampaigns } from './stores/campaigns';
import { DialogFolders } from './stores/DialogFolders';
import { openNotes, type Notes } from './stores/notes';
import { openQueries, type Queries } from './stores/queries';
import type { Settings } from './stores/settings';
import { openStudyList } from './stores/studies';
import { openTargetList } from './stores/targets';
import type { Views } from './stores/Views';
import { Studies } from './studies/Studies';
import { TargetFiles } from './targets/TargetFiles';
import { Targets } from './targets/Targets';
import { TargetSecrets } from './targets/TargetSecrets';
import { TargetTests } from './targets/TargetTests';
import { Telemetry } from './Telemetry';
import { TEXTS, type Translate } from './texts';
import type { ArchiveMethods } from './workers/archiveWorker';
import { WorkerHost } from './workers/WorkerHost';

/** What the handlers and the menu work with. */
export interface Services {
  settings: Settings;
  views: Views;
  notes: Notes;
  queries: Queries;
  campaigns: Campaigns;
  studies: Studies;
  jobs: JobRegister;
  dialogs: Dialogs;
  labs: Labs;
  targets: Targets;
  targetTests: TargetTests;
  servers: Servers;
  sessions: Sessions;
  archives: Archives;
  incidents: Incidents;
  liveStores: LiveStores;
  telemetry: Telemetry;
  notices: FailureData[];
  text: Translate;
  /** The state, once the last sign-in has been looked up and the last archive opened. */
  restoredState: () => Promise<AppState>;
  /** Sends the state to the window. */
  publish: () => void;
  send: (event: AppEvent) => void;
  /** Shows a failure that no call is waiting for. */
  report: (error: unknown) => void;
  shutDown: () => Promise<void>;
}

export function createServices(
  home: Home,
  { settings, views }: Pick<Services, 'settings' | 'views'>,
  window: BrowserWindow,
  onMenuChange: () => void,
): Services {
  const text: Translate = (name) => TEXTS[name][settings.content.preferences.language];
  const send = (event: AppEvent): void => {
    if (!window.isDestroyed()) window.webContents.send(CHANNELS.event, event);
  };
  const publish = (): void => send({ type: 'state', state: state() });
  const report = (error: unknown): void => {
    logFailure('Background work', error);
    send({ type: 'failure', failure: toFailureData(error) });
  };
  const listeners = { onChange: publish, onFailure: report };

  const notes = openNotes(home.data);
  const queries = openQueries(home.data);
  const plans = openCampaigns(home.data);
  const targetList = openTargetList(home.data);
  const studyList = openStudyList(home.data);
  const notices = [settings, notes, queries, plans, targetList, studyList].flatMap(({ problem }) =>
    problem ? toFailureData(problem) : [],
  );
  const dialogs = new Dialogs(window, text, new DialogFolders(home.data));
  const jobs = new JobRegister(systemClock, {
    onChange: (list) => send({ type: 'jobs', jobs: list }),
    onEnd: (job) => {
      if (job.failure)
        logFailure(`The ${job.kind} job`, new Failure(job.failure.code, job.failure.params));
      notifyJobEnd(job, window, text);
    },
  });
  const studies = new Studies(studyList, jobs, dialogs);
  const keychain = new Keychain(home.data);
  const labs = new Labs(keychain, listeners);
  const servers = new Servers(settings, labs);
  const sliceCache = sliceCacheOf(home);
  void sliceCache.prune();
  const sessions = new Sessions(settings, keychain, servers, listeners, sliceCache);
  const targetFiles = new TargetFiles(home, targetList);
  const targetSecrets = new TargetSecrets(keychain);
  const targets = new Targets(targetFiles, targetSecrets, labs, sessions);
  const targetTests = new TargetTests(targetFiles, targetSecrets);
  // Scratch stores die with the worker that made them.
  const worker: WorkerHost<ArchiveMethods> = new WorkerHost('archiveWorker', () =>
    liveStores.clear(),
  );
  const liveStores = new LiveStores(join(home.cache, 'incoming'), sessions, jobs, worker);
  const archives = new Archives(worker, jobs, views, () => {
    publish();
    onMenuChange();
  });
  const telemetry = new Telemetry(worker, liveStores);

  const state = (): AppState => ({
    preferences: settings.content.preferences,
    profiles: settings.content.profiles.map((profile) => ({
      ...profile,
      caFile: profile.caFile === null ? null : dialogs.handleOf(profile.caFile),
      signedIn: sessions.isSignedIn(profile.id),
    })),
    session: sessions.current,
    archive: archives.current,
    pendingImport: archives.pending?.question ?? null,
    targets: targets.list(),
    lab: { ...labs.simulated.status, signedIn: sessions.isSignedIn(LAB_PROFILE_ID) },
    notices,
  });

  async function restore(): Promise<void> {
    const { activeProfileId } = settings.content;
    const isKept = activeProfileId !== null && (await keychain.get(activeProfileId)) !== null;
    await targets.restart(isKept ? activeProfileId : null, {
      onNotice: (notice) => {
        notices.push(notice);
        publish();
      },
      onFailure: report,
    });
    if (isKept) await sessions.resume(activeProfileId);
  }

  async function reopenArchive(): Promise<void> {
    const { archiveId } = views.content;
    if (archiveId === null) return;
    // An archive that fails to open is not tried at every start.
    views.update({ archiveId: null });
    await archives.reopen(archiveId).catch((error: unknown) => notices.push(toFailureData(error)));
  }

  const restored = Promise.all([restore().catch(report), reopenArchive()]);
  return {
    settings,
    views,
    notes,
    queries,
    campaigns: new Campaigns(plans),
    studies,
    jobs,
    dialogs,
    labs,
    targets,
    targetTests,
    servers,
    sessions,
    archives,
    liveStores,
    notices,
    text,
    restoredState: () => restored.then(state),
    publish,
    send,
    report,
    telemetry,
    incidents: new Incidents(archives, telemetry, jobs),
    shutDown: async () => {
      views.flush();
      await jobs.cancelAll();
      await Promise.all([
        labs.simulated.stop(),
        targets.stopAll(),
        worker.stop(),
        studies.worker.stop(),
      ]);
    },
  };
}
