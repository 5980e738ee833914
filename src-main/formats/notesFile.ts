import {
  carriedNoteSchema,
  carriedNotesSchema,
  carriedWriteUpSchema,
  type CarriedNotes,
  type Notebook,
} from '@contract/evidence/notebook';
import { Failure } from '@contract/failure';
import { z } from 'zod';
import { readStored } from '../storage/formats';
import type { Problems } from '../store/problems';
import type { AddFile, FileRecord } from './containers/zipWriter';
import type { SourceFile } from './files';
import { readJson } from './text/json';

export const NOTES_NAME = 'arena-notes.json';

/** Entries are checked one by one, so that a damaged one costs no other. */
const FORMAT = {
  version: 1,
  schema: z.object({ notes: z.array(z.unknown()), writeUps: z.array(z.unknown()) }),
};

/** Adds the notebook to a saved window, unless it is empty. */
export async function addNotes(add: AddFile, notebook?: Notebook): Promise<FileRecord[]> {
  if (!notebook || notebook.notes.length + notebook.writeUps.length === 0) return [];
  const content = { formatVersion: FORMAT.version, ...carriedNotesSchema.parse(notebook) };
  return [await add(NOTES_NAME, [Buffer.from(`${JSON.stringify(content, null, 1)}\n`)])];
}

async function readEntries(
  file: SourceFile,
  problems: Problems,
): Promise<z.infer<typeof FORMAT.schema> | null> {
  try {
    const entries = readStored(await readJson(file), FORMAT, file.name);
    if (!entries) problems.add(file.name, null, 'bad-notes');
    return entries;
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    problems.addFailure(file.name, error, 'skipped');
    return null;
  }
}

/** Whatever is wrong with these files is a problem of the import, and never ends it. */
export async function readCarriedNotes(
  files: SourceFile[],
  problems: Problems,
): Promise<CarriedNotes> {
  const carried: CarriedNotes = { notes: [], writeUps: [] };
  for (const file of files) {
    const { notes = [], writeUps = [] } = (await readEntries(file, problems)) ?? {};
    const valid = <Entry>(entries: unknown[], schema: z.ZodType<Entry>): Entry[] =>
      entries.flatMap((entry) => {
        const { data } = schema.safeParse(entry);
        if (!data) problems.add(file.name, null, 'bad-note');
        return data ? [data] : [];
      });
    carried.notes = carried.notes.concat(valid(notes, carriedNoteSchema));
    carried.writeUps = carried.writeUps.concat(valid(writeUps, carriedWriteUpSchema));
  }
  return carried;
}
