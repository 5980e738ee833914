// Reads what rows.ts writes.
import { Failure } from '@contract/failure';
import { describeGap } from '@contract/telemetry/gaps';
import { micros } from '@contract/time';
import { z } from 'zod';
import { compiled, parseJson } from '../store/jsonShapes';
import { METRIC_TYPES, type Series, type Signal } from '../store/model';
import type { RowSink } from '../store/rowSink';
import type { SourceFile } from './files';
import type { Format } from './format';
import { endMark, GAP_START, gapLineSchema, HEADER, VERSION } from './rows';
import { ROW_QUERIES } from './rowsQueries';
import { bulkLineWriter, lineRuns, type LineRun } from './text/lines';
import { withWholeCharacters } from '../store/surrogates';

const END = /^\{"end":\d+\}$/;
/** Nearly every point is written so, and this reads it several times quicker than the schema. */
const PLAIN_POINT =
  /^\{"id":(0|[1-9]\d{0,8}),"time":([1-9]\d{0,15}),"value":(-?(?:0|[1-9]\d{0,20})(?:\.\d+)?)\}$/;
const LF = 0x0a;
/** The third bytes of a gap's line and of the last line. Hardly any row has them there. */
const MARKS = [...Buffer.from('ge')];

/** The optional ones that rows may fill. */
export const STAGED_COLUMNS: Record<Signal, string[]> = {
  logs: ['log_id', 'fields', 'attributes'],
  spans: ['node', 'namespace', 'attributes', 'resource', 'events'],
  points: [],
};

const text = z.string().optional();
const seriesSchema = z.object({
  service: text,
  pod: text,
  node: text,
  namespace: text,
  name: z.string(),
  labels: z.record(z.string(), z.string()),
  type: z.enum(METRIC_TYPES).optional(),
  unit: text,
  spelling: z.object({ metric: z.string(), owner: z.string() }).optional(),
  isMerged: z.boolean().optional(),
});
const sampleSchema = compiled(
  z.object({
    id: z.int(),
    /** Stated with the first point that has this id. */
    series: seriesSchema.optional(),
    time: z.number().transform(micros),
    value: z.number().nullable(),
  }),
);

type TakeRun = (run: LineRun) => Promise<void> | void;

const linesOf = (run: LineRun): string[] => run.text.toString().split('\n', run.count);

function reject(into: RowSink, signal: Signal, line: number, member: PropertyKey = 'JSON'): void {
  into.reject(signal, { code: 'bad-member', line, params: { path: String(member) } });
}

function pointReader(into: RowSink): TakeRun {
  const allSeries = new Map<number, Series>();
  return (run) =>
    linesOf(run).forEach((json, index) => {
      const line = run.first + index;
      const plain = PLAIN_POINT.exec(json);
      const known = plain && allSeries.get(Number(plain[1]));
      if (known) {
        into.point(known, { time: micros(Number(plain[2])), value: Number(plain[3]) }, line);
        return;
      }
      const { data: row, error } = sampleSchema.safeParse(parseJson(json));
      if (row?.series) allSeries.set(row.id, row.series);
      const series = row && allSeries.get(row.id);
      if (series) into.point(series, { time: row.time, value: row.value }, line);
      else reject(into, 'points', line, error ? error.issues[0]?.path[0] : 'series');
    });
}

function bulkReader(signal: 'logs' | 'spans', into: RowSink): TakeRun {
  const write = bulkLineWriter(into, ROW_QUERIES[signal]);
  return (run) =>
    write(
      run.text.includes('\\u')
        ? { ...run, text: Buffer.from(withWholeCharacters(run.text.toString())) }
        : run,
    );
}

function holdsOnlyRows({ text: bytes, first, count }: LineRun): boolean {
  for (let line = 0, at = 0; line < count; line++, at = bytes.indexOf(LF, at) + 1) {
    if (bytes[at] === LF || MARKS.includes(bytes[at + 2] ?? LF)) return false;
  }
  return first > 1;
}

async function readRows(signal: Signal, into: RowSink, file: SourceFile): Promise<void> {
  const take = signal === 'points' ? pointReader(into) : bulkReader(signal, into);
  const progress = { rows: 0, isWhole: false };

  async function takeRows(run: LineRun): Promise<void> {
    Object.assign(progress, { rows: progress.rows + run.count, isWhole: false });
    await take(run);
  }

  function takeOther(json: string, line: number): void {
    if (line === 1 || json === '') return;
    progress.isWhole = json === endMark(progress.rows);
    if (END.test(json)) return;
    progress.rows++;
    const gap = gapLineSchema.safeParse(parseJson(json)).data?.gap;
    const params = gap && { en: describeGap(gap, 'en'), zh: describeGap(gap, 'zh') };
    if (params) into.report({ code: 'source-gap', params });
    else reject(into, signal, line, 'gap');
  }

  async function takeMixed(run: LineRun): Promise<void> {
    const lines = linesOf(run);
    let start = 0;
    // The empty line that is added ends the last stretch of rows.
    for (const [index, json] of [...lines, ''].entries()) {
      const line = run.first + index;
      if (line > 1 && json !== '' && !json.startsWith(GAP_START) && !END.test(json)) continue;
      if (index > start) {
        const rows = Buffer.from(`${lines.slice(start, index).join('\n')}\n`);
        await takeRows({ text: rows, first: run.first + start, count: index - start });
      }
      takeOther(json, line);
      start = index + 1;
    }
  }

  for await (const run of lineRuns(file, into)) {
    await (holdsOnlyRows(run) ? takeRows(run) : takeMixed(run));
  }
  if (!progress.isWhole) throw new Failure('rows-incomplete', { file: file.name });
}

export const rowsFormat: Format = {
  name: 'arena-rows',
  recognise({ text: start, file }) {
    const [, version, name, simulated] = HEADER.exec(start) ?? [];
    if (!name) return null;
    if (Number(version) > VERSION) throw new Failure('newer-format', { path: file.name });
    const signal = name as Signal;
    return {
      confidence: 'certain',
      signal,
      columns: STAGED_COLUMNS[signal],
      read(into, whole) {
        if (simulated) into.markAsSimulated();
        return readRows(signal, into, whole);
      },
    };
  },
};
