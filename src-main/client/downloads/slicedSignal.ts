// One export, asked for in slices of time, so that a failure loses only one of them.
import { rm, writeFile } from 'node:fs/promises';
import { Failure } from '@contract/failure';
import { HOUR, MINUTE, SECOND, secondsToMillis, timeRange, type TimeRange } from '@contract/time';
import type { WorkContext } from '../../jobs/work';
import type { Transport } from '../http/transport';
import { joinTables } from '../slices/joinTables';
import { nextSlice, type SlicePlan, type SliceRules } from '../slices/nextSlice';
import type { Slices } from '../slices/Slices';
import { checked, rangeQuery } from '../wire';
import { fetchSignal, stepSchema, type SignalRequest } from './fetchSignal';
import { checkZip, type ZipContents } from './fetchZip';
import { zipEntries } from './zipEntries';

/** Each is about 14 MB of the platform's data. */
const ROWS_SLICE = 15 * MINUTE;
const STEPS_PER_SLICE = 240;
/** Within a longer request AIOpsArena starts its steps anew. */
const MAX_METRIC_SLICE = 2 * HOUR;
/** A range longer than any server keeps gets longer slices, and not endless requests. */
const MAX_SLICES = 1500;

const UNITS_PER_MILLISECOND = { faults: 1, logs: 1 / SECOND, traces: 1000, metrics: 1 / SECOND };

/** Stands for the answer "no rows". An empty file could also be one that a power cut left. */
const EMPTY_ZIP = Buffer.concat([Buffer.from('PK\x05\x06'), Buffer.alloc(18)]);

interface Part extends SlicePlan, ZipContents {
  path: string;
}

/** The files of an export, as one request for the whole range would give them. */
export interface SignalFiles {
  entries: { name: string; content: AsyncIterable<Buffer> }[];
  /** Known once the entries have been read. */
  hasRows: boolean;
  /** The server's own zip, if one holds exactly these. */
  zipPath: string | null;
  /** Removes what was downloaded, but for what the cache keeps. */
  remove: () => Promise<void>;
}

export interface SlicedRequest extends SignalRequest {
  slices: Slices;
  /** The slices lie in files whose names start with it. */
  partPath: string;
}

export async function fetchSignalFiles(
  transport: Transport,
  request: SlicedRequest,
  context: WorkContext,
): Promise<SignalFiles> {
  const { signal, simulation, slices, partPath } = request;
  const { start_time: start, end_time: end } = rangeQuery(request.range);
  const whole = timeRange(secondsToMillis(start), secondsToMillis(end));
  const isSliced = signal !== 'faults' && !simulation;
  const spacing = spacingOf(request, whole);
  const choice = [signal, spacing.stride, whole.start % spacing.stride];
  const paths: string[] = [];
  let received = 0;

  async function remove(): Promise<void> {
    for (const path of paths) await rm(path, { force: true });
  }

  async function download(range: TimeRange, path: string): Promise<ZipContents> {
    const before = received;
    const contents = await fetchSignal(transport, { ...request, range }, path, {
      ...context,
      onProgress: ({ done, total }) => {
        received = Math.max(received, before + done);
        context.onProgress?.({ done: received, total: isSame(range, whole) ? total : null });
      },
    });
    if (!contents) await writeFile(path, EMPTY_ZIP);
    return contents ?? { hasRows: false, names: [] };
  }

  async function firstPartOf(rest: TimeRange, path: string): Promise<Part> {
    if (!isSliced) return { fetched: rest, used: rest, path, ...(await download(rest, path)) };
    const { finishedUntil } = slices;
    const plan = nextSlice(rest, { ...spacing, finishedUntil, known: slices.known(choice) });
    const contents = await slices.get({
      choice,
      range: plan.fetched,
      path,
      download: () => download(plan.fetched, path),
      check: () => checkZip(path, { signal: transport.signalFor(context) }),
    });
    return { ...plan, path, ...contents };
  }

  try {
    const parts: Part[] = [];
    let rest = whole;
    do {
      const path = `${partPath}-${paths.length}`;
      paths.push(path);
      const part = await firstPartOf(rest, path);
      parts.push(part);
      rest = timeRange(part.used.end, whole.end);
    } while (rest.start < rest.end);
    return joined(parts, UNITS_PER_MILLISECOND[signal], remove);
  } catch (error) {
    await remove();
    throw error;
  }
}

const isSame = (a: TimeRange, b: TimeRange): boolean => a.start === b.start && a.end === b.end;

function spacingOf(
  { signal, step }: SignalRequest,
  { start, end }: TimeRange,
): Pick<SliceRules, 'stride' | 'maxLength'> {
  const stride = signal === 'metrics' ? checked(stepSchema, step) * SECOND : SECOND;
  const usual =
    signal === 'metrics' ? Math.min(STEPS_PER_SLICE * stride, MAX_METRIC_SLICE) : ROWS_SLICE;
  return { stride, maxLength: Math.max(usual, (end - start) / MAX_SLICES) };
}

async function* contentOf({ path }: Part, name: string): AsyncGenerator<Buffer> {
  for await (const entry of zipEntries(path)) {
    if (entry.name !== name) continue;
    yield* entry.content;
    return;
  }
}

function joined(
  parts: Part[],
  unitsPerMillisecond: number,
  remove: SignalFiles['remove'],
): SignalFiles {
  if (parts.some(({ names }) => new Set(names).size < names.length)) {
    throw new Failure('download-damaged');
  }
  const only = parts.find(({ fetched, used }) => parts.length === 1 && isSame(fetched, used));
  const files: SignalFiles = {
    entries: [],
    hasRows: only?.hasRows ?? false,
    zipPath: only?.path ?? null,
    remove,
  };
  for (const name of new Set(parts.flatMap(({ names }) => names))) {
    const tables = parts
      .filter(({ names }) => names.includes(name))
      .map((part) => ({ ...part, isLast: part === parts.at(-1), content: contentOf(part, name) }));
    const content =
      tables[0] && (only || !name.endsWith('.csv'))
        ? tables[0].content
        : joinTables(tables, unitsPerMillisecond, () => (files.hasRows = true));
    files.entries.push({ name, content });
  }
  return files;
}
