import { basename } from 'node:path';
import type { campaignCalls } from '@contract/faults/campaignCalls';
import { planCampaign } from '@contract/faults/campaignPlan';
import { asSimulated, hitsOf } from '@contract/faults/campaigns';
import { Failure } from '@contract/failure';
import type { Manifest } from '@contract/telemetry/manifest';
import { millis } from '@contract/time';
import type { Server } from '../../campaigns/Campaigns';
import { rangeRun, saveDataset, simulateDataset } from '../../campaigns/datasets';
import { planFetch } from '../evidencePlan';
import type { Services } from '../services';
import type { Handlers } from './types';

const JOB_KINDS = {
  submit: 'schedule',
  cancelRest: 'unschedule',
  removeFinished: 'unschedule',
} as const;

export function campaignHandlers(services: Services): Handlers<typeof campaignCalls> {
  const { archives, campaigns, dialogs, jobs, liveStores, servers, sessions, telemetry } = services;

  async function serverOf(profileId: string): Promise<Server> {
    const client = await sessions.client(profileId);
    let { clockOffset } = sessions.require();
    // A job outlives a switch to another server, whose clock says nothing about this one.
    const now: Server['now'] = () => {
      if (sessions.current?.profileId === profileId) ({ clockOffset } = sessions.current);
      return millis(Date.now() + clockOffset);
    };
    return { profileId, client, now };
  }

  async function sourceOf(profileId: string): Promise<Manifest['source']> {
    return {
      name: servers.nameOf(profileId),
      simulated: sessions.require().capabilities.includes('simulated'),
      url: (await servers.connection(profileId)).baseUrl,
    };
  }

  async function start(
    action: keyof typeof JOB_KINDS,
    { profileId, id }: { profileId: string; id: string },
  ): Promise<void> {
    const server = await serverOf(profileId);
    const subject = campaigns.require(profileId, id).name;
    jobs.start({ kind: JOB_KINDS[action], subject }, (context) =>
      campaigns[action](server, id, context),
    );
  }

  const choosePath = (name: string, { simulated }: Manifest['source']): Promise<string | null> =>
    dialogs.chooseSavePath(simulated ? `${name}-simulated` : name, 'zip');

  return {
    'campaigns.list': async ({ profileId }) => campaigns.list(await serverOf(profileId)),
    'campaigns.submit': async ({ profileId, spec, hits }) => {
      const server = await serverOf(profileId);
      const plan = planCampaign(spec, await server.client.faults.inventory());
      if (hits !== undefined && hits !== hitsOf(plan)) throw new Failure('campaign-plan-changed');
      return start('submit', await campaigns.create(server, plan));
    },
    'campaigns.resume': (campaign) => start('submit', campaign),
    'campaigns.cancelRest': (campaign) => start('cancelRest', campaign),
    'campaigns.removeFinished': (campaign) => start('removeFinished', campaign),
    'campaigns.forget': ({ profileId, id }) => campaigns.forget(profileId, id),

    'campaigns.saveDataset': async ({ profileId, id }) => {
      const server = await serverOf(profileId);
      const lacksHttp = !sessions.require().capabilities.includes('complete-history');
      const source = await sourceOf(profileId);
      await campaigns.list(server);
      const plan = campaigns.require(profileId, id);
      const now = server.now();
      const range = rangeRun(plan, now);
      if (!range) throw new Failure('campaign-not-begun');
      const path = await choosePath(plan.name, source);
      if (path === null) return false;
      jobs.start({ kind: 'download', subject: basename(path), path }, (context) =>
        saveDataset(server.client, { plan, range, lacksHttp, source, path, now }, context),
      );
      return true;
    },

    'campaigns.simulate': async ({ profileId, spec }) => {
      const { client, now } = await serverOf(profileId);
      const plan = asSimulated(planCampaign(spec, await client.faults.inventory()));
      const source = await sourceOf(profileId);
      const path = await choosePath(plan.name, source);
      if (path === null) return false;
      jobs.start({ kind: 'simulate', subject: basename(path), path }, async (context) => {
        await simulateDataset(client, { plan, source, path, now: now() }, context);
        archives.openPaths([path]);
      });
      return true;
    },

    'audit.check': ({ source, ...input }) => {
      if (source.kind === 'archive') return telemetry.queryStore(source.id, 'labelCheck', input);
      const { window, fetched, skipped } = planFetch(
        input.window,
        input.otherWindows,
        sessions.now(),
      );
      // The middle of a long fault is not fetched, and must not count as a gap.
      const checked = { ...input, window: { ...window, end: skipped?.start ?? window.end } };
      return liveStores.use(
        source.id,
        { signals: ['traces', 'logs', 'metrics'], ranges: fetched },
        (id) => telemetry.queryStore(id, 'labelCheck', checked),
      );
    },
  };
}
