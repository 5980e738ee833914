import type { FileHead } from '../format';

const MAX_LINES = 500;

export const isBlank = (line: string): boolean => !/\S/.test(line);

/** Several formats ask for them. */
const knownLines = new WeakMap<FileHead, string[]>();

/** The first whole lines of a file that are not blank, or its one line that the head cuts off. */
export function headLines(head: FileHead): readonly string[] {
  let lines = knownLines.get(head);
  if (!lines) {
    const all = head.text.split(/\r\n?|\n/);
    if (!head.isWhole && all.length > 1) all.pop();
    knownLines.set(head, (lines = all.filter((line) => !isBlank(line)).slice(0, MAX_LINES)));
  }
  return lines;
}
