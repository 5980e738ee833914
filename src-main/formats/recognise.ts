import { Failure, hasCode } from '@contract/failure';
import type { ImportOptions } from '@contract/telemetry/archive';
import type { TablePreview } from '@contract/telemetry/columns';
import type { Signal } from '../store/model';
import { FORMATS } from '.';
import { isPastLimit } from './containers/budget';
import { isContainer, packingOf, refusalOf } from './containers/packing';
import { HEAD_BYTES, readHead, type SourceFile } from './files';
import { CONFIDENCES, type Confidence, type FileHead, type Format } from './format';
import { isParquet, parquetAsCsv } from './tables/parquet';
import { decodeHead } from './text/decode';

/** Other files, such as notes and pictures, are passed over without a word. */
const LOOKS_LIKE_DATA =
  /\.(csv|tsv|(nd)?jsonl?|log|prom|parquet|pb|binpb|zip|gz|zst|bz2|xz|7z|rar|xlsx?|ods)$/i;
/** Notes may quote a log or hold a timeline, and are read only if the user picks them. */
const DOCUMENT = /\.(md|markdown|rst|adoc|html?)$/i;
const QUOTED_CHARACTERS = 80;
const QUOTED_BYTES = 8;

export interface Recognised {
  file: SourceFile;
  format: Format;
  signal: Signal | null;
  mixesSignals?: true;
  columns?: string[];
  table?: TablePreview;
  /** Waits for a file that is not there yet. */
  arrival?: (cancel: AbortSignal) => Promise<void>;
}

export interface Plan {
  recognised: Recognised[];
  /** Why files that looked like data cannot be read. */
  refused: { file: SourceFile; failure: Failure }[];
}

export interface Surroundings {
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
  !hasCode(error, 'archive-line-too-long', 'archive-too-many-series') &&
  !isPastLimit(error);

/** The best claims on a file, or else why it cannot be read. */
async function claimsOn(
  given: SourceFile,
  { folder, signal, options }: Surroundings,
): Promise<Claim[] | Failure> {
  if (!given.wasChosen && DOCUMENT.test(given.name)) return [];
  let head = await headOf(given, options);
  if (isParquet(head.bytes))
    head = await headOf(await parquetAsCsv(given, folder, signal), options);
  const { file } = head;
  const claims: Claim[] = [];
  let refusal: Failure | undefined;
  for (const format of head.bytes.length > 0 ? FORMATS : []) {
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
export async function recognise(files: SourceFile[], surroundings: Surroundings): Promise<Plan> {
  const claimed: Claim[][] = [];
  const refused: Plan['refused'] = [];
  for (const file of files) {
    surroundings.signal.throwIfAborted();
    const claims = await claimsOn(file, surroundings).catch((error: unknown) => {
      if (isAboutOneFile(error)) return error;
      throw error;
    });
    if (claims instanceof Failure) refused.push({ file, failure: claims });
    else if (claims.length > 0) claimed.push(claims);
  }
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
