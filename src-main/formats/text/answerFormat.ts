// What the saved answers of query APIs have in common. Users save an answer whole or a part of it,
// page after page, or gathered into a list.
import { Failure } from '@contract/failure';
import type { z } from 'zod';
import type { Signal } from '../../store/model';
import type { RowSink } from '../../store/rowSink';
import type { SourceFile } from '../files';
import type { FileHead, Format } from '../format';
import { isList, isObject, valuesAt, type JsonObject } from '../../store/jsonShapes';
import { documentsInHead, forEachJsonLine, forEachJsonValue, type JsonPlace } from './jsonValues';

const MAX_MESSAGE_LENGTH = 500;
const MAX_PREAMBLE_LINES = 30;
/** HTTP headers, a comment or a Markdown fence. */
const PREAMBLE = /^\s*(HTTP\/|\/\/|#|```)/;

/** An API whose answers hold a list of items, such as traces or series. */
export interface Api {
  name: string;
  signal: Signal;
  /** Where answers stand in a document that holds several, apart from a bare list of them. */
  batchPaths?: string[];
  /** Where items may stand in an answer, the usual place first. A bare item needs no entry. */
  itemPaths: string[];
  /** Where an answer tells of errors and the like. */
  notePaths: string[];
  /** The file's head may end within the item, so any of its members may be missing. */
  isItem(value: unknown): boolean;
  /** Tells an answer that has no items. */
  isAnswer(value: JsonObject): boolean;
  open(output: AnswerOutput): AnswerReader;
}

export interface AnswerReader {
  item(value: unknown, place: JsonPlace): void;
  /** `path` is one of `notePaths`. */
  note?(path: string, value: unknown, place: JsonPlace): void;
  /** Called after a failure too. */
  end?(): void;
}

/** Takes what a reader finds in one file. */
export class AnswerOutput {
  readonly errors: { message: string; line: number }[] = [];

  constructor(
    readonly file: SourceFile,
    readonly into: RowSink,
    private readonly signal: Signal,
  ) {}

  error(message: string, line: number): void {
    this.errors.push({ message: message.slice(0, MAX_MESSAGE_LENGTH), line });
  }

  warn(message: string, line: number): void {
    const params = { message: message.slice(0, MAX_MESSAGE_LENGTH) };
    this.into.report({ code: 'answer-warning', line, params });
  }

  /** Rejects `count` rows for a member of the value at `keys`. */
  reject({ keys, line }: JsonPlace, member: PropertyKey[], count = 1): void {
    const steps = [...keys, ...member].map((key) =>
      typeof key === 'number' ? `[${key}]` : `.${String(key)}`,
    );
    const params = { path: steps.join('').slice(0, MAX_MESSAGE_LENGTH) || '.' };
    this.into.reject(this.signal, { code: 'bad-member', line, params }, count);
  }

  /** Rejects one row, and gives null, for a value that does not fit. */
  parse<Value>(schema: z.ZodType<Value>, value: unknown, place: JsonPlace): Value | null {
    const { data, error } = schema.safeParse(value);
    if (error) this.reject(place, error.issues[0]?.path ?? []);
    return data ?? null;
  }
}

interface Layout {
  answerPath: string;
  itemPath: string;
}

const isBareItem = ({ answerPath, itemPath }: Layout): boolean => answerPath + itemPath === '';

/** One broken item does not hide the format, and one odd line of a log does not fake it. */
const mostly = <Value>(values: Value[], test: (value: Value) => boolean): boolean =>
  values.length > 0 && 2 * values.filter(test).length >= values.length;

function findLayout(api: Api, documents: unknown[]): Layout | null {
  const isAnswer = (value: unknown): boolean => isObject(value) && api.isAnswer(value);
  for (const answerPath of ['', ...(api.batchPaths ?? []), '.*']) {
    const answers = documents.flatMap((document) => valuesAt(document, answerPath));
    const itemPath = [...api.itemPaths, '.*', ''].find((path) => {
      const hasItems = (answer: unknown): boolean =>
        mostly(valuesAt(answer, path), (item) => api.isItem(item));
      return answers.some(hasItems) && mostly(answers, (each) => hasItems(each) || isAnswer(each));
    });
    if (itemPath !== undefined) return { answerPath, itemPath };
    if (mostly(answers, isAnswer)) {
      const isThere = (path: string): boolean =>
        answers.some((answer) => valuesAt(answer, path.replace(/\.\*$/, '')).some(isList));
      return { answerPath, itemPath: api.itemPaths.find(isThere) ?? api.itemPaths[0] ?? '' };
    }
  }
  return null;
}

function hasDocumentPerLine({ text }: FileHead): boolean {
  const [first = '', second = ''] = text.trimStart().split(/[\r\n]+/, 2);
  return first.trimEnd().endsWith('}') && second.startsWith('{');
}

async function read(
  api: Api,
  layout: Layout,
  isLines: boolean,
  output: AnswerOutput,
): Promise<void> {
  const { file, into, errors } = output;
  const { answerPath, itemPath } = layout;
  const reader = api.open(output);
  const notePaths = api.itemPaths.includes(itemPath) ? api.notePaths : [];
  const answerDepth = answerPath.split('.').length - 1;
  let items = 0;
  const take = (value: unknown, place: JsonPlace): void => {
    const steps = place.keys.slice(answerDepth).map((key) => (typeof key === 'number' ? '*' : key));
    const path = `.${steps.join('.')}`;
    if (notePaths.includes(path)) reader.note?.(path, value, place);
    else {
      items++;
      reader.item(value, place);
    }
  };

  try {
    if (isLines) {
      await forEachJsonLine(
        file,
        into,
        (value, line) => take(value, { keys: [], line, document: line - 1 }),
        (line) => into.reject(api.signal, { code: 'broken-json-line', line }),
      );
    } else {
      const paths = [itemPath, ...notePaths].map((path) => `$${answerPath}${path}`);
      await forEachJsonValue(file, paths, take, into);
    }
    if (items === 0) {
      const error = errors.shift();
      throw error
        ? new Failure('archive-error-answer', { file: file.name, message: error.message })
        : new Failure('archive-empty-answer', { file: file.name });
    }
  } finally {
    reader.end?.();
    for (const { message, line } of errors) {
      into.report({ code: 'answer-error', line, params: { message } });
    }
  }
}

/**
 * Text before the JSON, such as logcli's remarks or curl's headers, must not make the answer pass
 * for a log. Items that each have a line can still be read.
 */
function layoutAfterText(api: Api, head: FileHead): Layout | null {
  const lines = (limit?: number): string[] => head.text.trimStart().split(/\r\n?|\n/, limit);
  if (/^\s*[[{]/.test(head.text)) return null;
  const first = lines(MAX_PREAMBLE_LINES).findIndex((line) => /^[[{]/.test(line));
  if (first < 0) return null;
  const rest = lines().slice(first);
  const layout = findLayout(api, documentsInHead({ ...head, text: rest.join('\n') }));
  if (!layout) return null;
  if (isBareItem(layout) && mostly(rest.filter(Boolean), (line) => /^\{.*\}\s*$/s.test(line)))
    return layout;
  if (!PREAMBLE.test(head.text)) return null;
  const reason = 'other text comes before the answer. Remove that text.';
  throw new Failure('archive-bad-json', { file: head.file.name, reason });
}

export const answerFormat = (api: Api): Format => ({
  name: api.name,
  recognise(head) {
    const isEmptyList = head.isWhole && /^\s*\[\s*\]\s*$/.test(head.text);
    const plain = isEmptyList
      ? { answerPath: '', itemPath: '.*' }
      : findLayout(api, documentsInHead(head));
    const layout = plain ?? layoutAfterText(api, head);
    if (!layout) return null;
    const isLines = isBareItem(layout) && (!plain || hasDocumentPerLine(head));
    return {
      confidence: isEmptyList ? 'possible' : 'certain',
      signal: api.signal,
      read: (into, file) => read(api, layout, isLines, new AnswerOutput(file, into, api.signal)),
    };
  },
});
