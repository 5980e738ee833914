// What kind of log a file is, and where it may be cut into blocks that are read apart.
import { Failure } from '@contract/failure';
import type { SourceFile } from '../../formats/files';
import type { Reading } from '../../formats/format';
import { criLog, dockerLog } from '../../formats/logs/containerLogs';
import { jsonLines } from '../../formats/logs/jsonLines';
import { textLayoutOf } from '../../formats/logs/textLayout';
import { parseTextLine } from '../../formats/logs/textLine';
import { TEXT_LOGS } from '../../formats/logs/textLogs';
import { otlpJson } from '../../formats/otlp/json';
import { headOf, recognise, type ImportContext } from '../../formats/recognise';
import { LIMITS } from '../../store/limits';
import { isTextInLines } from './OpenLog';

export const BLOCK_BYTES = 256 * 1024;
/** No record is longer, so there is no point in waiting for its end. */
const MAX_BLOCK_BYTES = BLOCK_BYTES + LIMITS.recordLength;
const LF = 0x0a;

const LINE_FORMATS = [...TEXT_LOGS, criLog, dockerLog, jsonLines, otlpJson];
/** A container runtime's line that the next one goes on from. */
const PART_OF_LINE = /^\S+ std(?:out|err) P|^\{"log":".*(?<!\\n)","stream"/;

type StartsRecord = (line: string) => boolean;

export interface Layout {
  /** The file to read, which for Parquet is a converted copy in the scratch folder. */
  file: SourceFile;
  reading: Reading;
  /** Null for a file that can only be read whole, such as a table. */
  startsRecord: StartsRecord | null;
}

export async function layoutOf(content: SourceFile, context: ImportContext): Promise<Layout> {
  const { recognised, refused } = await recognise([content], context);
  const notLogs = new Failure('log-file-not-logs', { file: content.name });
  if (recognised[0]?.signal !== 'logs') throw refused[0]?.failure ?? notLogs;
  const { file, format } = recognised[0];
  const head = await headOf(file, context.options);
  const reading = await format.recognise(head);
  if (!reading) throw notLogs;
  if (!LINE_FORMATS.includes(format) || !isTextInLines(head.bytes)) {
    return { file, reading, startsRecord: null };
  }
  const { cutPrefix, style = { isUnix: false, isSyslog: false } } = textLayoutOf(head) ?? {};
  const startsRecord: StartsRecord = (line) =>
    parseTextLine(cutPrefix?.(line)?.rest ?? line, style).kind !== 'plain';
  return { file, reading, startsRecord };
}

/** Where the last record starts that has a whole line past `from`, or 0. */
function lastRecordStart(text: Buffer, from: number, startsRecord: StartsRecord): number {
  const lineStart = (end: number): number => (end > 0 ? text.lastIndexOf(LF, end - 1) + 1 : 0);
  for (let end = text.lastIndexOf(LF); end >= from;) {
    const start = lineStart(end);
    if (start === 0) break;
    const previous = text.toString('utf8', lineStart(start - 1), start - 1);
    if (startsRecord(text.toString('utf8', start, end)) && !PART_OF_LINE.test(previous))
      return start;
    end = start - 1;
  }
  return 0;
}

/** Cuts between records, so that a stack trace stays with its first line. */
export async function* cutIntoBlocks(
  chunks: AsyncIterable<Buffer>,
  startsRecord: StartsRecord,
): AsyncGenerator<Buffer> {
  let held: Buffer = Buffer.alloc(0);
  try {
    for await (const chunk of chunks) {
      held = Buffer.concat([held, chunk]);
      if (held.length < BLOCK_BYTES) continue;
      let end = lastRecordStart(held, held.length - chunk.length, startsRecord);
      if (held.length > MAX_BLOCK_BYTES) end ||= held.lastIndexOf(LF) + 1;
      // The reader then refuses the line.
      if (held.length > LIMITS.lineBytes) end ||= held.length;
      if (end > 0) yield held.subarray(0, end);
      held = held.subarray(end);
    }
  } catch (error) {
    // The lines before the damage are still good.
    if (held.includes(LF)) yield held.subarray(0, held.lastIndexOf(LF) + 1);
    throw error;
  }
  if (held.length > 0) yield held;
}
