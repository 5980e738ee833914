import { LIMITS } from '../../store/limits';
import type { Signal } from '../../store/model';
import type { SourceFile } from '../files';
import type { FileHead, Format } from '../format';
import { itemsOf, membersOf } from '../../store/jsonShapes';
import { documentsInHead, forEachJsonValue, type TakeJson } from '../text/jsonValues';
import { lineRuns } from '../text/lines';
import { readJsonLine } from './jsonLine';
import { RESOURCE_LISTS, resourceListsOf, signalOfJsonStart } from './messages';
import { OtlpReader } from './reader';

const LF = 0x0a;
const RESOURCE_MEMBER = /^(resource$|scope[A-Z]|instrumentationLibrary[A-Z])/;

const LIST_NAMES = Object.keys(RESOURCE_LISTS).map((path) => path.split('.')[0]);
const MESSAGE_START = new RegExp(`^\\{ ?"(${LIST_NAMES.join('|')})"`);

const linesOf = (text: string): string[] => text.trim().split(/[\r\n]+/);

function signalOf(head: FileHead): Signal | undefined {
  const isResource = (item: unknown): boolean =>
    Object.keys(membersOf(item)).some((name) => RESOURCE_MEMBER.test(name));
  const list = resourceListsOf(documentsInHead(head)[0]).find(({ value }) =>
    itemsOf(value).some(isResource),
  );
  if (list) return list.signal;
  // The first line may be broken, as after `tail -c`. A log that quotes a few messages is none.
  const signals = linesOf(head.text).map(signalOfJsonStart);
  const told = signals.filter((signal) => signal !== undefined);
  return signals.length > 1 && 2 * told.length >= signals.length ? told[0] : undefined;
}

/** Whether each line is a message, as opposed to a part of a document or one too long to hold. */
async function hasMessageLines({ text, isWhole, file }: FileHead): Promise<boolean> {
  const lines = linesOf(text);
  const isMessage = (line: string, index: number): boolean =>
    MESSAGE_START.test(line) &&
    (line.trimEnd().endsWith('}') || (index === lines.length - 1 && !isWhole));
  if (lines[0] === '[' || !lines.some(isMessage)) return false;
  if (lines.length > 1) return lines.slice(1).some((line) => line.startsWith('{'));
  let bytes = 0;
  for await (const chunk of file.read()) {
    const end = chunk.indexOf(LF, bytes === 0 ? text.indexOf('{') : 0);
    bytes += end < 0 ? chunk.length : end;
    if (end >= 0 || bytes > LIMITS.lineBytes) break;
  }
  return bytes <= LIMITS.lineBytes;
}

async function readLines(reader: OtlpReader, file: SourceFile, signal: Signal): Promise<void> {
  for await (const { text, first, count } of lineRuns(file, reader.into)) {
    for (let index = 0, start = 0; index < count; index++) {
      const end = text.indexOf(LF, start);
      readJsonLine(reader, text.subarray(start, end), first + index, signal);
      start = end + 1;
    }
  }
}

function readDocuments(reader: OtlpReader, file: SourceFile, isList: boolean): Promise<void> {
  const paths = Object.keys(RESOURCE_LISTS).map((path) => `$${isList ? '.*' : ''}.${path}.*`);
  const take: TakeJson = (resource, { keys, line }) => {
    const signal = RESOURCE_LISTS[keys.slice(isList ? 1 : 0, -1).join('.')];
    if (signal) reader.resource(signal, resource, line);
  };
  return forEachJsonValue(file, paths, take, reader.into);
}

/** OTLP as JSON lines or as whole documents, with any mix of signals. */
export const otlpJson: Format = {
  name: 'otlp-json',
  recognise(head) {
    const signal = signalOf(head);
    if (!signal) return null;
    return {
      confidence: 'certain',
      signal,
      mixesSignals: true,
      async read(into, source) {
        const isLines = await hasMessageLines(head);
        const isList = head.text.trimStart().startsWith('[');
        await OtlpReader.use(into, source, (reader, file) =>
          isLines ? readLines(reader, file, signal) : readDocuments(reader, file, isList),
        );
      },
    };
  },
};
