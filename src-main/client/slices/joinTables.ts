// Makes one of the platform's CSV files out of its slices. A row stays as it was, but for its number.
import { Failure } from '@contract/failure';
import { SECOND } from '@contract/time';
import type { SlicePlan } from './nextSlice';

export interface TablePart extends SlicePlan {
  /** Only the last keeps the rows at its very end. The others leave those to the next. */
  isLast: boolean;
  content: AsyncIterable<Buffer>;
}

const QUOTE = '"';

function hasOddQuotes(line: string): boolean {
  let isOdd = false;
  for (let at = line.indexOf(QUOTE); at >= 0; at = line.indexOf(QUOTE, at + 1)) isOdd = !isOdd;
  return isOdd;
}

/** Latin-1 gives every byte back unchanged. csv-parse would take seconds for each hour. */
async function* recordsIn(content: AsyncIterable<Buffer>): AsyncGenerator<string[]> {
  let [record, unfinishedLine, isQuoted] = ['', '', false];
  for await (const chunk of content) {
    const lines = chunk.toString('latin1').split('\n');
    lines[0] = unfinishedLine + (lines[0] ?? '');
    unfinishedLine = lines.pop() ?? '';
    const records: string[] = [];
    for (const line of lines) {
      if (hasOddQuotes(line)) isQuoted = !isQuoted;
      if (isQuoted) record += `${line}\n`;
      else {
        records.push(record + line);
        record = '';
      }
    }
    yield records;
  }
  if (record + unfinishedLine) yield [record + unfinishedLine];
}

function cellOf(record: string, column: number): string {
  let start = 0;
  for (let before = 0; before < column; before++) start = record.indexOf(',', start) + 1;
  const end = record.indexOf(',', start);
  return record.slice(start, end < 0 ? undefined : end);
}

/**
 * Whether a row is another slice's, or was not asked for. A time that is unreadable or outside what
 * was fetched proves neither. AIOpsArena includes all of a range's last second.
 */
function isSurplus(time: number, { fetched, used, isLast }: TablePart): boolean {
  if (!(time >= fetched.start && time < fetched.end + SECOND)) return false;
  if (time < used.start) return true;
  return isLast ? used.end < fetched.end && time >= used.end + 1 : time >= used.end;
}

/** `unitsPerMillisecond` is that of the `timestamp` column. */
export async function* joinTables(
  parts: TablePart[],
  unitsPerMillisecond: number,
  onRows: () => void,
): AsyncGenerator<Buffer> {
  let header: string | undefined;
  let count = 0;
  for (const part of parts) {
    let timeColumn: number | undefined;
    for await (const records of recordsIn(part.content)) {
      let text = '';
      for (const record of records) {
        if (timeColumn === undefined) {
          if (header === undefined) text += `${(header = record)}\n`;
          timeColumn = record.trimEnd().split(',').indexOf('timestamp');
          if (record !== header) throw new Failure('download-damaged');
          continue;
        }
        const time = timeColumn < 0 ? NaN : Number(cellOf(record, timeColumn));
        if (record === '' || isSurplus(time / unitsPerMillisecond, part)) continue;
        // An unnamed first column counts the rows.
        text += `${header?.startsWith(',') ? record.replace(/^\d+/, String(count)) : record}\n`;
        if (count++ === 0) onRows();
      }
      yield Buffer.from(text, 'latin1');
    }
  }
}
