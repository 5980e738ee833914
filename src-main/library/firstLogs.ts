import type { FirstLog } from '@contract/app/progress';
import { millisSchema } from '@contract/time';
import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { inMemory } from '../formats/files';
import { headOf, type Recognised, type ImportContext } from '../formats/recognise';
import { buildLogs } from '../store/ingest/buildLogs';
import { Problems } from '../store/problems';
import { settleTimes } from '../store/ingest/settleTimes';
import { openStaging } from '../store/ingest/staging';
import { readFiles, toStagedFiles } from './readFiles';

const ROWS = 12;
const CHARACTERS = 300;

const rowSchema = z.object({ time: millisSchema.nullable(), pod: z.string(), text: z.string() });

/** Imports only the start of the first log file, to have rows to show while the rest is read. */
export async function readFirstLogs(
  recognised: Recognised[],
  target: ImportContext,
): Promise<FirstLog[]> {
  const first = recognised.find(({ signal }) => signal === 'logs');
  const { text = '' } = first ? await headOf(first.file, target.options) : {};
  const lines = Buffer.from(text.slice(0, text.lastIndexOf('\n') + 1));
  if (!first || lines.length === 0 || lines.includes(0)) return [];
  const files = [{ ...first, reading: undefined, file: inMemory(first.file, lines) }];
  // Apart from the import proper, whose scratch files have the same names.
  const folder = await mkdtemp(join(target.folder, 'preview-'));
  const staging = await openStaging({ ...target, folder, path: null, files: toStagedFiles(files) });
  try {
    // The import proper reports the problems of these rows.
    await readFiles(staging, files, new Problems()).finished;
    await settleTimes(staging);
    await buildLogs(staging);
    return await staging.database.all(
      `SELECT time_ms AS time, pod, left(text, ${CHARACTERS}) AS text
       FROM store.logs JOIN store.messages USING (message_id) ORDER BY position LIMIT ${ROWS}`,
      [],
      rowSchema,
      staging,
    );
  } finally {
    await staging.database.close();
  }
}
