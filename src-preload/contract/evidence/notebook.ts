// All that a user has written about a source, and the part of it that belongs to a stretch of time.
import { z } from 'zod';
import { sourceSchema, type SourceRef } from '../telemetry/source';
import { HOUR, millisSchema, timeRangeSchema, type TimeRange } from '../time';
import { noteSchema, rangeOfTarget, targetKey, type Note } from './notes';

export const MAX_TITLE_LENGTH = 300;
export const MAX_WRITE_UP_LENGTH = 50_000;
/** A deploy before an incident, or a fix after it, is part of its story. */
const NOTES_MARGIN = HOUR;
/** A write-up is that of any window with which it shares this much of the longer one. */
const MIN_OVERLAP = 0.05;

const text = z.string().max(MAX_WRITE_UP_LENGTH);

/** The user's own part of a post-mortem. */
export const writeUpTextSchema = z.object({
  title: z.string().max(MAX_TITLE_LENGTH),
  summary: text,
  actions: text,
  followUps: text,
});
export type WriteUpText = z.infer<typeof writeUpTextSchema>;
export const NO_TEXT: WriteUpText = { title: '', summary: '', actions: '', followUps: '' };

export const writeUpSchema = writeUpTextSchema.extend({
  id: z.string(),
  source: sourceSchema,
  window: timeRangeSchema,
  savedAt: millisSchema,
});
export type WriteUp = z.infer<typeof writeUpSchema>;

export interface Notebook {
  /** In time order. */
  notes: Note[];
  writeUps: WriteUp[];
}

export const storedNotesSchema = z.object({
  notes: z.array(noteSchema),
  writeUps: z.array(writeUpSchema),
  /** The ids of entries that came in an archive, and have been changed or removed here. */
  superseded: z.array(z.string()),
});
export type StoredNotes = z.infer<typeof storedNotesSchema>;

export const carriedNoteSchema = noteSchema.omit({ source: true });
export const carriedWriteUpSchema = writeUpSchema.omit({ source: true });
/** A notebook inside a saved window, where it belongs to whichever archive that becomes. */
export const carriedNotesSchema = z.object({
  notes: z.array(carriedNoteSchema),
  writeUps: z.array(carriedWriteUpSchema),
});
export type CarriedNotes = z.infer<typeof carriedNotesSchema>;

const CARRIED = 'carried:';
export const isCarried = (id: string): boolean => id.startsWith(CARRIED);

const newestOfEach = <Entry extends { savedAt: number }>(
  entries: Entry[],
  key: (entry: Entry) => string,
): Entry[] => [
  ...new Map(
    entries.toSorted((a, b) => a.savedAt - b.savedAt).map((entry) => [key(entry), entry]),
  ).values(),
];

/** What an archive carries is never copied, so opening it again cannot double anything. */
export function notebookOf(
  stored: StoredNotes,
  source: SourceRef,
  carried: CarriedNotes = { notes: [], writeUps: [] },
): Notebook {
  const superseded = new Set(stored.superseded);
  const own = <Entry extends { source: SourceRef }>(entries: Entry[]): Entry[] =>
    entries.filter((entry) => entry.source.kind === source.kind && entry.source.id === source.id);
  const adopted = <Entry extends { id: string }>(
    entries: Entry[],
  ): (Entry & { source: SourceRef })[] =>
    entries
      .map((entry) => ({ ...entry, source, id: `${CARRIED}${source.id}:${entry.id}` }))
      .filter(({ id }) => !superseded.has(id));
  // Several saved windows may be opened as one archive, and hold the same entries.
  const notes = newestOfEach(carried.notes, ({ target }) => targetKey(target));
  const writeUps = newestOfEach(carried.writeUps, ({ window }) => `${window.start} ${window.end}`);
  return {
    notes: [...own(stored.notes), ...adopted(notes)].sort((a, b) => a.target.time - b.target.time),
    writeUps: [...own(stored.writeUps), ...adopted(writeUps)].sort(
      (a, b) => a.window.start - b.window.start,
    ),
  };
}

/** Negative when they overlap. */
const distance = (a: TimeRange, b: TimeRange): number =>
  Math.max(a.start, b.start) - Math.min(a.end, b.end);

/** The text that was written for this window, or for much the same one. */
export function writeUpFor(writeUps: WriteUp[], window: TimeRange): WriteUp | undefined {
  const overlap = ({ window: other }: WriteUp): number =>
    (1 - distance(window, other)) /
    (1 + Math.max(window.end - window.start, other.end - other.start));
  return writeUps
    .filter((writeUp) => overlap(writeUp) >= MIN_OVERLAP)
    .sort((a, b) => overlap(b) - overlap(a))[0];
}

/** The notes near a window, but for those that lie nearer to another incident. */
export function notesAround(notes: Note[], window: TimeRange, incidents: TimeRange[] = []): Note[] {
  const others = incidents.filter((other) => distance(other, window) >= 0);
  return notes.filter(({ target }) => {
    const range = rangeOfTarget(target);
    if (!range) return true;
    const away = distance(range, window);
    return (
      away <= 0 || (away <= NOTES_MARGIN && others.every((other) => distance(range, other) >= away))
    );
  });
}

/** What goes into a saved window. */
export const notebookAround = ({ notes, writeUps }: Notebook, range: TimeRange): Notebook => ({
  notes: notesAround(notes, range),
  writeUps: writeUps.filter(({ window }) => distance(window, range) <= 0),
});
