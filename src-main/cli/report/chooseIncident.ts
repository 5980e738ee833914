import { formatWireDuration } from '@contract/duration';
import { writeUpFor, type WriteUp } from '@contract/evidence/notebook';
import { Failure } from '@contract/failure';
import { faultWindow } from '@contract/faults/faults';
import type { IncidentFacts } from '@contract/report/incident';
import { millis, MINUTE, timeRange, toIso, type Millis, type TimeRange } from '@contract/time';
import { inputAmong } from '../../analysis/incidents/input';
import { scan } from '../../analysis/incidents/scan';
import { measureEvidence } from '../../analysis/page';
import { archivePage } from '../../analysis/page/archivePage';
import { inputFor } from '../../analysis/windows';
import type { WorkContext } from '../../jobs/work';
import type { Store } from '../../store/store';
import { warnOfEarlierStart } from '../earlierStart';

/** Of a long list, only so many are analysed in search of one with an effect. */
const MAX_TRIED = 10;

interface Candidate {
  window: TimeRange;
  name: string;
}

export const windowFlags = ({ start, end }: TimeRange): string =>
  `--at ${toIso(start).replace('.000', '')} --for ${formatWireDuration(millis(Math.round(end - start)))}`;

/** Faults that share their time, such as one on two services, are one incident. */
function labelled({ summary }: Store): Candidate[] {
  const groups = Map.groupBy(summary.faults, (fault) => windowFlags(faultWindow(fault)));
  return [...groups.values()].flatMap((faults) => {
    const name = faults.map(({ type, service }) => `${type} on ${service}`).join(', ');
    return faults[0] ? { window: faultWindow(faults[0]), name } : [];
  });
}

/**
 * The window that was asked for. Or else, of the archive's incidents, the one that the user wrote
 * about, or the first with a visible effect.
 */
export async function chooseIncident(
  store: Store,
  { at, for: length }: { at?: Millis; for?: Millis },
  writeUps: WriteUp[],
  { signal }: WorkContext,
): Promise<{ incident: IncidentFacts; others: Candidate[] }> {
  const { summary } = store;
  const found = summary.faults.length > 0 ? null : await scan(store, { signal });
  const explain = async (window: TimeRange): Promise<IncidentFacts> => {
    const isFound = found?.incidents.some((one) => windowFlags(one.window) === windowFlags(window));
    const input = found && isFound ? inputAmong(window, found) : inputFor(window, summary.faults);
    return archivePage(await measureEvidence({ ...input, store, signal }), summary);
  };
  const all = found
    ? found.incidents.map(({ window }) => ({ window, name: 'found in the data' }))
    : labelled(store);
  if (at !== undefined) {
    const knownEnd = all.find(({ window }) => window.start === at)?.window.end;
    const end = length === undefined ? (knownEnd ?? at + MINUTE) : at + length;
    if (found) warnOfEarlierStart(timeRange(at, end), found);
    return { incident: await explain(timeRange(at, end)), others: [] };
  }
  if (all.length === 0) all.push(...writeUps.map(({ window, title }) => ({ window, name: title })));

  const written = all.find(({ window }) => writeUpFor(writeUps, window));
  let chosen: { candidate: Candidate; incident: IncidentFacts } | undefined;
  for (const candidate of written ? [written] : all.slice(0, MAX_TRIED)) {
    const incident = await explain(candidate.window);
    if (!chosen || incident.verdict === 'effect') chosen = { candidate, incident };
    if (incident.verdict === 'effect') break;
  }
  if (!chosen) {
    const reason = 'the archive labels no fault and shows no incident; give a window with --at';
    throw new Failure('invalid-input', { reason });
  }
  const { candidate, incident } = chosen;
  return { incident, others: all.filter((other) => other !== candidate) };
}
