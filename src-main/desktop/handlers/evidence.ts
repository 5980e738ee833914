import type { CallInput } from '@contract/calls';
import type { evidenceCalls } from '@contract/evidence/calls';
import type { EvidencePage, GatheredEvidence } from '@contract/evidence/evidencePage';
import type { MeasuredEvidence } from '@contract/report/incident';
import { archivePage } from '../../analysis/page/archivePage';
import { inputFor } from '../../analysis/windows';
import { LiveEvidence, type EvidenceQuery } from '../LiveEvidence';
import type { Services } from '../services';
import { faultHandlers } from './faults';
import type { Handlers } from './types';

export function evidenceHandlers(services: Services): Handlers<typeof evidenceCalls> {
  const { archives, incidents, liveStores, sessions, telemetry } = services;
  const gather: EvidenceQuery<GatheredEvidence> = (id, input) =>
    telemetry.queryStore(id, 'evidence', input);
  const measure: EvidenceQuery<MeasuredEvidence> = (id, input) =>
    telemetry.queryStore(id, 'measuredEvidence', input);
  const history = faultHandlers(services)['faults.history'];
  const live = new LiveEvidence(liveStores, sessions, history, gather);

  async function ofArchive<Found extends GatheredEvidence>(
    { source, window }: CallInput<'evidence.page'>,
    query: EvidenceQuery<Found>,
  ): Promise<Found & EvidencePage> {
    const archive = archives.require(source.id);
    const { summary } = archive;
    const input = incidents.inputFor(archive, window) ?? inputFor(window, summary.faults);
    return archivePage(await query(source.id, input), summary);
  }

  return {
    async 'evidence.prepare'(asked) {
      if (asked.source.kind === 'live') await live.prepare(asked);
      return null;
    },
    'evidence.page': (asked) =>
      asked.source.kind === 'live' ? live.page(asked) : ofArchive(asked, gather),
    'evidence.incident': (asked) =>
      asked.source.kind === 'live' ? live.explain(asked, measure) : ofArchive(asked, measure),
  };
}
