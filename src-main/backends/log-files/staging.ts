// Pieces of files go through the first half of an import, so that every format and every rule for
// fields, times and zones is that of an archive.
import { hasCode, toFailureData, type FailureData } from '@contract/failure';
import type { ImportOptions } from '@contract/telemetry/archive';
import type { Micros } from '@contract/time';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { z } from 'zod';
import type { SourceFile } from '../../formats/files';
import { isAboutOneFile, type ImportContext } from '../../formats/recognise';
import type { TimedLog } from '../../formats/rows';
import { FileSink } from '../../store/ingest/fileSink';
import { FILE } from '../../store/places';
import { Problems } from '../../store/problems';
import { settleTimes } from '../../store/ingest/settleTimes';
import { withStager } from '../../store/ingest/stager';
import { openStaging, type Staging } from '../../store/ingest/staging';
import { membersOf, parseJson } from '../../store/jsonShapes';
import { SERVER_ERROR_WORD } from '../../store/levels';
import { MIB } from '../../store/limits';
import type { Origin } from '../../store/model';
import { NO_TIME } from '../../store/timeSql';
import { layoutOf, type Layout } from './layout';

/** How much text is staged at once. */
export const BATCH_BYTES = 16 * MIB;
/** A block's rows are described in so many parts, which keeps a stray time from widening all. */
const SPANS_PER_BLOCK = 16;

/** A block of a file with the file's layout, or else a whole file. */
export interface Piece {
  content: SourceFile;
  block?: { text: Buffer; layout: Layout };
}

/** So many rows lie from `first` to `last`, in microseconds. */
export interface TimeSpan {
  first: number;
  last: number;
  count: number;
}

export interface Summary {
  spans: TimeSpan[];
  origins: (Origin & { last: number; count: number })[];
  untimed: number;
  rejected: number;
  assumesZone: boolean;
  /** Why it was not read to its end. */
  failure?: FailureData;
}

export interface Settings {
  options: ImportOptions;
  signal: AbortSignal;
}

export async function inScratchFolder<T>(
  settings: Settings,
  work: (context: ImportContext) => Promise<T>,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'arena-logs-'));
  try {
    return await work({ ...settings, folder });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

async function stagePiece(
  { content, block }: Piece,
  sink: FileSink,
  staging: Staging,
): Promise<void> {
  const { file, reading } = block?.layout ?? (await layoutOf(content, staging));
  await reading.read(sink, {
    ...file,
    bytes: block?.text.length ?? file.bytes,
    async *read(options) {
      for await (const chunk of block ? [block.text] : file.read(options)) {
        staging.signal.throwIfAborted();
        await sink.drain();
        yield chunk;
      }
    },
  });
}

type Outcome = Pick<Summary, 'rejected' | 'assumesZone' | 'failure'>;

function withStaged<T>(
  pieces: Piece[],
  settings: Settings,
  work: (staging: Staging, outcomes: Outcome[]) => Promise<T>,
): Promise<T> {
  return inScratchFolder(settings, async (context) => {
    const files = pieces.map(({ content: { name, modifiedAt } }) => ({
      name,
      modifiedAt,
      isReference: false,
      lines: [],
    }));
    const staging = await openStaging({ ...context, path: null, files });
    try {
      const outcomes: Outcome[] = [];
      await withStager(staging, { name: 'logs', connections: 1 }, async (stager) => {
        for (const [number, piece] of pieces.entries()) {
          const sink = new FileSink(staging, stager, number, new Problems());
          const before = staging.counts.logs.unstaged;
          const failure = await stagePiece(piece, sink, staging).then(
            () => undefined,
            (error: unknown) => {
              if (isPassing(error)) throw error;
              return toFailureData(error);
            },
          );
          await sink.drain();
          const rejected = staging.counts.logs.unstaged - before;
          outcomes.push({ rejected, failure, assumesZone: false });
        }
      });
      const assumed = new Set((await settleTimes(staging)).map(({ file, zone }) => zone && file));
      outcomes.forEach(
        (outcome, number) => (outcome.assumesZone = assumed.has(files[number]?.name ?? '')),
      );
      return await work(staging, outcomes);
    } finally {
      await staging.database.close();
    }
  });
}

/** Any other failure is about the file's content, and holds until that changes. */
export const isPassing = (error: unknown): boolean =>
  hasCode(error, 'log-file-unsteady') ||
  !(
    isAboutOneFile(error) ||
    hasCode(error, 'archive-line-too-long', 'zip-bomb', 'archive-too-large')
  );

const text = z
  .string()
  .nullable()
  .transform((value) => value ?? undefined);
const origin = { service: text, pod: text, node: text, namespace: text };
const piece = z.int();
const ORIGIN = 'service, pod, node, namespace';
const TIMED = `staged.logs WHERE NOT rejected AND time_us < ${NO_TIME}`;

export function summarise(pieces: Piece[], settings: Settings): Promise<Summary[]> {
  return withStaged(pieces, settings, async (staging, outcomes) => {
    const { database } = staging;
    const spans = await database.all(
      `SELECT piece, min(time_us) AS first, max(time_us) AS last, count(*) AS count
       FROM (
         SELECT ${FILE} AS piece, time_us,
           ntile(${SPANS_PER_BLOCK}) OVER (PARTITION BY ${FILE} ORDER BY time_us) AS part
         FROM ${TIMED}
       ) GROUP BY piece, part`,
      [],
      z.object({ piece, first: z.int(), last: z.int(), count: z.int() }),
      staging,
    );
    const origins = await database.all(
      `SELECT ${FILE} AS piece, ${ORIGIN}, max(time_us) AS last, count(*) AS count
       FROM ${TIMED} GROUP BY ALL`,
      [],
      z.object({ piece, ...origin, last: z.int(), count: z.int() }),
      staging,
    );
    const losses = await database.all(
      `SELECT ${FILE} AS piece, count(*) FILTER (rejected) AS refused,
         count(*) FILTER (NOT rejected AND time_us = ${NO_TIME}) AS untimed
       FROM staged.logs GROUP BY ALL`,
      [],
      z.object({ piece, refused: z.int(), untimed: z.int() }),
      staging,
    );
    const originsOf = Map.groupBy(origins, (row) => row.piece);
    const spansOf = Map.groupBy(spans, (row) => row.piece);
    return outcomes.map((outcome, number) => {
      const { refused = 0, untimed = 0 } = losses.find((row) => row.piece === number) ?? {};
      return {
        ...outcome,
        spans: spansOf.get(number) ?? [],
        origins: originsOf.get(number) ?? [],
        rejected: outcome.rejected + refused,
        untimed,
      };
    });
  });
}

/** Rows leave DuckDB as JSON, 2 to the power of this at a time, since single values are slow. */
const ROW_BITS = 12;

/** The mark of a server error is not the line's own word, and a store finds it again in `fields`. */
const STATED_LEVEL = `nullif(level_word, '${SERVER_ERROR_WORD}')`;

type StagedRow = [time: Micros, ...texts: (string | null)[]];

function toRow([time, ...texts]: StagedRow): TimedLog {
  const [body = '', id, level, traceId, spanId, service, pod, node, namespace, fields, json] =
    texts.map((value) => value ?? undefined);
  const attributes = json === undefined ? undefined : membersOf(parseJson(json));
  return {
    time,
    body,
    id,
    level,
    traceId,
    spanId,
    service,
    pod,
    node,
    namespace,
    fields,
    attributes,
  };
}

/** The rows of each piece from `first` to `last`, in the order of its lines. */
export function rowsOf(
  pieces: Piece[],
  { first, last }: Omit<TimeSpan, 'count'>,
  settings: Settings,
): Promise<TimedLog[][]> {
  return withStaged(pieces, settings, async (staging) => {
    const found = pieces.map((): TimedLog[] => []);
    const groups = staging.database.stream(
      `SELECT ${FILE} AS piece, '[' || string_agg(json_array(
         time_us, message, log_id, ${STATED_LEVEL}, trace_id, span_id, ${ORIGIN}, fields, attributes
       ), ',' ORDER BY place) || ']' AS json
       FROM (FROM ${TIMED} AND time_us BETWEEN ${first} AND ${last})
       LEFT JOIN store.log_attributes USING (place)
       GROUP BY piece, place >> ${ROW_BITS} ORDER BY min(place)`,
      [],
      z.object({ piece, json: z.string() }),
      staging,
    );
    for await (const { piece: number, json } of groups) {
      found[number]?.push(...(JSON.parse(json) as StagedRow[]).map(toRow));
    }
    return found;
  });
}
