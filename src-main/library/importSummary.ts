// What an import tells of the files that it has read.
import { Failure } from '@contract/failure';
import type { ArchiveSummary } from '@contract/telemetry/archive';
import type { TablePreview } from '@contract/telemetry/columns';
import { arena } from '../formats/datasets/arena';
import type { Recognised } from '../formats/recognise';
import { callTable } from '../formats/tables/calls';

const MAX_TABLES = 20;

export function formatOf(recognised: Recognised[]): string {
  const read = recognised.filter(({ table }) => !table?.doubt);
  const names = new Set(read.map(({ file, format }) => file.convertedFrom ?? format.name));
  // A list of calls only goes with the rest, and a saved window may hold no file at all.
  if (names.size > 1) names.delete(callTable.name);
  return [...names].join(', ') || arena.name;
}

/** The first table of each layout, those in doubt before the others. */
export function tablesOf(recognised: Recognised[]): TablePreview[] {
  const all = recognised
    .flatMap(({ table }) => table ?? [])
    .sort((a, b) => Number(!a.doubt) - Number(!b.doubt));
  const firsts = [...Map.groupBy(all, ({ key }) => key).values()].flatMap(([first]) => first ?? []);
  return firsts.slice(0, MAX_TABLES);
}

/** Files without rows make an empty archive. Files of which no row could be read are refused. */
export function requireRows(summary: ArchiveSummary, failure: Failure | undefined): void {
  const { logs, spans, metrics, faults, problems } = summary;
  if (logs.kept + spans.kept + metrics.kept + faults.length > 0) return;
  const rejection = problems.find(({ message }) => message.en.startsWith('Rejected'));
  if (!rejection) {
    if (failure) throw failure;
    return;
  }
  const { file, line, message } = rejection;
  throw new Failure('archive-nothing-read', { ...message, place: line ? `${file}:${line}` : file });
}
