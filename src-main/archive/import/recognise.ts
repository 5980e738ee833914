import { Failure, hasCode } from '@contract/failure';
import { arenaReader } from '../readers/arena';
import type { Reader, Reading } from '../readers/reader';
import { readHead, type SourceFile } from '../sources/files';
import { decodeHead } from '../text/decode';
import type { Problems } from './problems';

const READERS: [Reader, ...Reader[]] = [arenaReader];

/** Other files, such as notes and pictures, are passed over without a word. */
const LOOKS_LIKE_DATA = /\.(csv|tsv|jsonl?|zip|gz|xlsx?|ods|log)$/i;

export interface Plan {
  reader: Reader;
  readings: (Reading & { file: SourceFile })[];
  /** Why files that looked like data cannot be read. */
  refusals: Failure[];
}

/** Tells from their content what the files are. The reader that knows the most of them is used. */
export async function recognise(
  files: SourceFile[],
  problems: Problems,
  signal: AbortSignal,
): Promise<Plan> {
  const answers = new Map(
    READERS.map((reader) => [reader, new Map<SourceFile, Reading | Failure>()]),
  );
  for (const file of files) {
    signal.throwIfAborted();
    const head = decodeHead(await readHead(file));
    for (const [reader, byFile] of answers) {
      try {
        const reading = await reader.recognise(file, head);
        if (reading) byFile.set(file, reading);
      } catch (error) {
        if (!isAboutOneFile(error)) throw error;
        byFile.set(file, error);
      }
    }
  }

  const known = (reader: Reader): number => answers.get(reader)?.size ?? 0;
  const reader = READERS.reduce((best, other) => (known(other) > known(best) ? other : best));
  const plan: Plan = { reader, readings: [], refusals: [] };
  for (const file of files) {
    const answer = answers.get(reader)?.get(file);
    if (answer instanceof Failure) {
      plan.refusals.push(answer);
      problems.addSkipped(file.name, answer);
    } else if (answer) {
      plan.readings.push({ ...answer, file });
    } else if (LOOKS_LIKE_DATA.test(file.name) || file.wasChosen) {
      problems.add(file.name, null, 'unknown-file');
    }
  }
  return plan;
}

const isAboutOneFile = (error: unknown): error is Failure =>
  hasCode(
    error,
    'archive-missing-column',
    'archive-repeated-column',
    'archive-bad-json',
    'archive-uneven-lists',
  );
