import { open } from 'node:fs/promises';
import type { LogFileFormat, LogFilter } from '@contract/telemetry/logs';
import { escapingIn, SPREADSHEET_CSV } from '@contract/spreadsheet';
import { toIso } from '@contract/time';
import { stringify } from 'csv-stringify/sync';
import type { WorkContext } from '../../jobs/work';
import { writeWhole } from '../../storage/writeWhole';
import type { Store } from '../store';
import { countLogs, matchingBits } from './logMatches';
import { LogPositions } from './logPositions';
import { wholeRows, type WholeLogRow } from './logRows';

const ROWS_PER_READ = 10_000;
const CHARACTERS_PER_CHUNK = 2 ** 20;
const CSV_COLUMNS = [
  'time',
  'pod',
  'level',
  'id',
  'message',
  'service',
  'traceId',
  'spanId',
  'node',
  'namespace',
  'attributes',
];

/** Every matching row in time order, in chunks that stay small even where the lines are huge. */
export async function* logChunks(store: Store, filter: LogFilter): AsyncGenerator<WholeLogRow[]> {
  const positions = new LogPositions(await matchingBits(store, filter));
  for (let offset = 0; offset < positions.count; offset += ROWS_PER_READ) {
    let chunk: WholeLogRow[] = [];
    let characters = 0;
    for (const row of await wholeRows(store, positions.slice(offset, ROWS_PER_READ))) {
      if (characters > CHARACTERS_PER_CHUNK) {
        yield chunk;
        [chunk, characters] = [[], 0];
      }
      chunk.push(row);
      characters += row.text.length + (row.raw?.length ?? 0);
    }
    yield chunk;
  }
}

/** A row as files and the command line give it. Its members are a public format. */
export function logRecord(row: WholeLogRow, simulated: boolean): object {
  return {
    time: row.time === null ? null : toIso(row.time),
    pod: row.pod,
    message: row.text,
    level: row.level === 'none' ? null : row.level,
    id: row.id,
    service: row.service,
    traceId: row.traceId,
    spanId: row.spanId,
    node: row.node,
    namespace: row.namespace,
    attributes: row.attributes,
    ...(row.raw !== null && { raw: row.raw }),
    ...(simulated && { simulated }),
  };
}

const jsonUnlessEmpty = (value: object): string => JSON.stringify(value).replace(/^\{\}$/, '');

interface SaveInput {
  filter: LogFilter;
  format: LogFileFormat;
  path: string;
  simulated: boolean;
}

export async function saveLogs(
  store: Store,
  { filter, format, path, simulated }: SaveInput,
  { signal, onProgress }: WorkContext,
): Promise<void> {
  const total = await countLogs(store, filter);
  const columns = simulated ? [...CSV_COLUMNS, 'simulated'] : CSV_COLUMNS;
  const cast = { string: escapingIn(columns), boolean: String, object: jsonUnlessEmpty };
  const encode = (records: object[]): string =>
    format === 'csv'
      ? stringify(records, { ...SPREADSHEET_CSV, bom: false, cast, columns })
      : records.map((record) => `${JSON.stringify(record)}\n`).join('');

  await writeWhole(path, async (temporaryPath) => {
    const file = await open(temporaryPath, 'wx');
    try {
      if (format === 'csv') await file.appendFile(stringify([columns], SPREADSHEET_CSV));
      let [rows, done] = [0, 0];
      for await (const chunk of logChunks(store, filter)) {
        signal?.throwIfAborted();
        const bytes = Buffer.from(encode(chunk.map((row) => logRecord(row, simulated))));
        await file.appendFile(bytes);
        rows += chunk.length;
        done += bytes.length;
        // The size of the whole is estimated from the rows so far.
        onProgress?.({ done, total: Math.round((done * total) / rows) });
      }
    } finally {
      await file.close();
    }
  });
}
