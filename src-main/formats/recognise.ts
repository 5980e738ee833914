import { Failure, hasCode } from '@contract/failure';
import type { ImportOptions } from '@contract/telemetry/archive';
import type { TablePreview } from '@contract/telemetry/columns';
import pLimit from 'p-limit';
import { sideBySide } from '../jobs/sideBySide';
import { MIB } from '../store/limits';
import type { Signal } from '../store/model';
import { FORMATS } from '.';
import { isPastLimit } from './containers/budget';
import { isContainer, packingOf, refusalOf } from './containers/packing';
import { HEAD_BYTES, inMemory, readHead, type SourceFile } from './files';
import { CONFIDENCES, type Confidence, type FileHead, type Format, type Reading } from './format';
import { isParquet, parquetAsCsv } from './tables/parquet';
import { decodeHead } from './text/decode';

/** Other files, such as notes and pictures, are passed over without a word. */
const LOOKS_LIKE_DATA =
  /\.(csv|tsv|(nd)?jsonl?|log|prom|parquet|pb|binpb|zip|gz|zst|bz2|xz|7z|rar|xlsx?|ods)$/i;
/** Notes may quote a log or hold a timeline, and are read only if the user picks them. */
const DOCUMENT = /\.(md|markdown|rst|adoc|html?)$/i;
/** So many small files are read at once, and so many of their bytes kept in memory. */
const SMALL_FILES = { atOnce: 8, keptBytes: 32 * MIB };
const QUOTED_CHARACTERS = 80;
const QUOTED_BYTES = 8;

export interface Recognised {
  file: SourceFile;
  format: Format;
  signal: Signal | null;
  mixesSignals?: true;
  columns?: string[];
  table?: TablePreview;
  /** Kept for a small file, which is then neither read nor recognised again. */
  reading?: Reading;
  /** Waits for a file that is not there yet. */
  arrival?: (cancel: AbortSignal) => Promise<void>;
}

export interface Plan {
  recognised: Recognised[];
  /** Why files that looked like data cannot be read. */
  refused: { file: SourceFile; failure: Failure }[];
}

export interface ImportContext {
  /** For scratch files, which must stay until the files have been read. */
  folder: string;
  signal: AbortSignal;
  options: ImportOptions;
}

interface Claim extends Recognised {
  confidence: Confidence;
}

/** A file that is cut short within its head is still told by what lies before the `cut`. */
export async function headOf(
  file: SourceFile,
  options: ImportOptions,
): Promise<FileHead & { cut?: Failure }> {
  let cut: Failure | undefined;
  const bytes = await readHead({
    ...file,
    async *read(how) {
      try {
        yield* file.read(how);
      } catch (error) {
        if (!(error instanceof Failure) || !hasCode(error, 'archive-cut-short')) throw error;
        cut = error;
      }
    },
  });
  const isWhole = !cut && (bytes.length < HEAD_BYTES || bytes.length === file.bytes);
  return { file, bytes, text: decodeHead(bytes), isWhole, options, cut };
}

/** Whether the other files of an archive are still worth reading after this. */
export const isAboutOneFile = (error: unknown): error is Failure =>
  error instanceof Failure &&
  !hasCode(error, 'cancelled', 'disk-full', 'zip-bad-checksum', 'archive-file-shrank') &&
  !hasCode(error, 'archive-line-too-long', 'archive-too-many-series', 'too-much-data') &&
  !isPastLimit(error);

/** The best claims on a file, or else why it cannot be read. */
async function claimsOn(
  given: SourceFile,
  { folder, signal, options }: ImportContext,
  mayKeep: boolean,
): Promise<Claim[] | Failure> {
  if (!given.wasChosen && DOCUMENT.test(given.name)) return [];
  let head = await headOf(given, options);
  if (isParquet(head.bytes))
    head = await headOf(await parquetAsCsv(given, folder, signal), options);
  const { bytes } = head;
  const isKept = mayKeep && head.isWhole;
  const file = isKept ? inMemory(head.file, bytes) : head.file;
  const claims: Claim[] = [];
  let refusal: Failure | undefined;
  for (const format of head.bytes.length > 0 ? FORMATS : []) {
    if (format.isGeneric && claims.some(({ confidence }) => confidence === 'likely')) continue;
    try {
      const reading = await format.recognise(head);
      if (reading)
        claims.push({
          file,
          format,
          signal: reading.signal,
          mixesSignals: reading.mixesSignals,
          columns: reading.columns,
          table: reading.table,
          confidence: reading.confidence,
          reading: isKept ? reading : undefined,
        });
      if (reading?.confidence === 'certain') break;
    } catch (error) {
      if (!isAboutOneFile(error)) throw error;
      refusal ??= error;
    }
  }
  const best = CONFIDENCES.findLast((one) => claims.some(({ confidence }) => confidence === one));
  if (refusal && (best ?? 'possible') === 'possible') return refusal;
  if (best) return claims.filter(({ confidence }) => confidence === best);
  if (head.cut) return head.cut;
  return LOOKS_LIKE_DATA.test(file.name) || file.wasChosen ? describeUnknown(head) : [];
}

function describeUnknown({ file: { name: file }, bytes, text }: FileHead): Failure {
  if (text.trim() === '') return new Failure('archive-empty-file', { file });
  const packing = packingOf(bytes);
  if (packing && !isContainer(packing)) return refusalOf(packing, file);
  const start = /[^\P{Cc}\s]|\uFFFD/u.test(text.slice(0, QUOTED_CHARACTERS))
    ? `0x${bytes.toString('hex', 0, QUOTED_BYTES)}`
    : JSON.stringify(text.trim().slice(0, QUOTED_CHARACTERS));
  const formats = [...new Set(FORMATS.map(({ name }) => name)), 'parquet'].join(', ');
  return new Failure('archive-unknown-file', { file, start, formats });
}

/** Tells from its content what each file is. */
export async function recognise(files: SourceFile[], context: ImportContext): Promise<Plan> {
  const [several, one] = [pLimit(SMALL_FILES.atOnce), pLimit(1)];
  let smallBytes = 0;
  const found = await sideBySide<ImportContext, (Claim[] | Failure)[]>(
    context,
    files.map((file) => {
      const isSmall = file.bytes < HEAD_BYTES;
      const mayKeep = isSmall && (smallBytes += file.bytes) <= SMALL_FILES.keptBytes;
      return (own: ImportContext) =>
        (isSmall ? several : one)(async () => {
          own.signal.throwIfAborted();
          return claimsOn(file, own, mayKeep).catch((error: unknown) => {
            if (isAboutOneFile(error)) return error;
            throw error;
          });
        });
    }),
  );
  const claimed = found.flatMap((claims) =>
    claims instanceof Failure || claims.length === 0 ? [] : [claims],
  );
  const refused = files.flatMap((file, index) => {
    const failure = found[index];
    return failure instanceof Failure ? { file, failure } : [];
  });
  const certain = Map.groupBy(
    claimed.flat().filter(({ confidence }) => confidence === 'certain'),
    ({ format }) => format,
  );
  // Only a data set's formats belong together. Any other tie goes by the list.
  const support = ({ format }: Claim): number =>
    format.isDataSet ? (certain.get(format)?.length ?? 0) : 0;
  const recognised = claimed.map((claims) =>
    claims.reduce((best, claim) => (support(claim) > support(best) ? claim : best)),
  );
  return { recognised, refused };
}
