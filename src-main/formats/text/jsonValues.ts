import { Failure } from '@contract/failure';
import {
  Tokenizer,
  TokenizerError,
  TokenParser,
  TokenParserError,
  TokenType,
  type ParsedTokenInfo,
} from '@streamparser/json';
import { isUtf8 } from 'node:buffer';
import { StringDecoder } from 'node:string_decoder';
import { parseJson } from '../../store/jsonShapes';
import { LIMITS, MIB } from '../../store/limits';
import type { RowSink } from '../../store/rowSink';
import type { FileHead } from '../format';
import type { SourceFile } from '../files';
import { toUtf8 } from './decode';
import { forEachLine } from './lines';

declare global {
  interface JSON {
    rawJSON(text: string): object;
    isRawJSON(value: unknown): value is { rawJSON: string };
  }
}

/** Where a value stands. */
export interface JsonPlace {
  /** The member names and list indexes that lead to it from its document. */
  keys: (string | number)[];
  /** Where it starts, from 1. */
  line: number;
  /** How many documents came before its own. */
  document: number;
}

export type TakeJson = (value: unknown, place: JsonPlace) => void;

const NON_FINITE = /(-?Infinity|NaN)/;
const MAX_WORD_LENGTH = '-Infinity'.length;

class ExactTokenizer extends Tokenizer {
  protected override parseNumber(text: string): number {
    const number = Number(text);
    const isRounded = Math.abs(number) > Number.MAX_SAFE_INTEGER && /^-?\d+$/.test(text);
    return isRounded ? (JSON.rawJSON(text) as unknown as number) : number;
  }
}

/** Parses text that comes in pieces, and holds only the values that were asked for. */
class JsonStream {
  private readonly tokenizer = new ExactTokenizer({ separator: '\n', emitPartialTokens: true });
  private readonly parser: TokenParser;
  /** Where each open list or object starts, by its depth. */
  private readonly starts: { line: number; offset: number; containers: number }[] = [];
  private line = 1;
  private bytes = 0;
  private tokenOffset = 0;
  private containers = 0;
  private document = 0;
  private isInString = false;
  private rest = '';
  /** The members of a document that the paths lead into. Null when they lead into any. */
  private readonly members: Set<unknown> | null;
  private hasMember = false;

  constructor(
    private readonly file: string,
    paths: string[],
    take: TakeJson,
    private readonly into?: Pick<RowSink, 'report'>,
  ) {
    const members = new Set(paths.map((path) => path.split('.')[1] ?? '*'));
    this.members = members.has('*') ? null : members;
    this.parser = new TokenParser({ paths, keepStack: false, separator: '' });
    this.parser.onValue = ({ value, key, stack }): void => {
      const keys = [...stack.map((level) => level.key), key].filter((part) => part !== undefined);
      const line = this.starts[stack.length]?.line ?? this.line;
      take(value, { keys, line, document: this.document });
    };
    this.tokenizer.onToken = (token): void => this.takeToken(token);
  }

  write(piece: string): void {
    const text = this.rest + piece;
    // A word may go on in the next piece.
    this.rest = /[-a-z]*$/i.exec(text.slice(-MAX_WORD_LENGTH))?.[0] ?? '';
    this.feed(text.slice(0, text.length - this.rest.length));
    this.checkSize();
  }

  end(): void {
    // A `-` or half of NaN where the text stops is no mistake of syntax.
    if (this.starts.length === 0) this.feed(`${this.rest}\n`);
    if (this.starts.length > 0) this.fail(`it is cut short in line ${this.line}.`);
  }

  /** As much as has been read of a document that was asked for whole. */
  get unfinished(): unknown {
    return this.levels[1]?.value ?? (this.parser['value'] as unknown);
  }

  /** The parser shows its stack only along with a finished value. */
  private get levels(): { value: unknown; emit: boolean }[] {
    return this.parser['stack'] as { value: unknown; emit: boolean }[];
  }

  private feed(text: string): void {
    try {
      text.split(NON_FINITE).forEach((part, index) => {
        const bytes = Buffer.from(index % 2 === 1 && !this.isInString ? 'null' : part);
        this.isInString = false;
        this.bytes += bytes.length;
        this.tokenizer.write(bytes);
      });
    } catch (error) {
      if (!(error instanceof TokenizerError || error instanceof TokenParserError)) throw error;
      const found = /^Unexpected (?:\w+ \()?(.{1,40}?)\)? (?:at chunk|in state)/s.exec(
        error.message,
      );
      const what = found?.[1]?.replace('\n', '\\n').replace('\r', '\\r') ?? 'text';
      this.fail(`unexpected ${what} in line ${this.line}.`);
    }
  }

  private takeToken(info: ParsedTokenInfo): void {
    const { token, offset, partial } = info;
    if (partial) {
      this.isInString = token === TokenType.STRING;
      return;
    }
    this.tokenOffset = offset;
    if (token === TokenType.SEPARATOR) {
      this.line++;
      return;
    }
    if (token === TokenType.LEFT_BRACE || token === TokenType.LEFT_BRACKET) {
      const depth = this.starts.push({ line: this.line, offset, containers: this.containers++ });
      if (depth > LIMITS.jsonDepth) {
        this.fail(`line ${this.line} is nested past the limit of ${LIMITS.jsonDepth} levels.`);
      }
    }
    this.parser.write(info);
    if (this.starts.length === 1 && this.members?.has(info.value)) this.hasMember = true;
    if (token === TokenType.RIGHT_BRACE || token === TokenType.RIGHT_BRACKET) this.starts.pop();
    if (this.starts.length === 0) this.endDocument();
  }

  private endDocument(): void {
    if (this.members && !this.hasMember) {
      this.into?.report({ code: 'other-document', line: this.line });
    }
    this.hasMember = false;
    this.document++;
  }

  private checkSize(): void {
    const held = this.starts[this.levels.findIndex(({ emit }) => emit)];
    const value = `the value in line ${held?.line ?? this.line} is over the limit of`;
    if (this.bytes - (held?.offset ?? this.tokenOffset) > LIMITS.jsonValueBytes) {
      this.fail(`${value} ${LIMITS.jsonValueBytes / MIB} MiB.`);
    }
    if (held && this.containers - held.containers > LIMITS.jsonValueContainers) {
      this.fail(`${value} ${LIMITS.jsonValueContainers} lists and objects.`);
    }
  }

  private fail(reason: string): never {
    throw new Failure('archive-bad-json', { file: this.file, reason });
  }
}

/**
 * Streams one or more JSON documents, and gives each value at one of `paths` as soon as it ends.
 * In a path such as `$.data.*`, `$` is a document and `*` any member or item.
 *
 * An integer past 2^53 comes as a `JSON.rawJSON`, which `JSON.stringify` writes back unchanged.
 * The bare NaN and Infinity that Python writes come as null. Bytes that are not UTF-8 come as
 * U+FFFD. `into` is told of those, and of each document that no path leads into.
 */
export async function forEachJsonValue(
  file: SourceFile,
  paths: string[],
  take: TakeJson,
  into?: Pick<RowSink, 'report'>,
): Promise<void> {
  const stream = new JsonStream(file.name, paths, take, into);
  const decoder = new StringDecoder();
  let isSound = true;
  for await (const chunk of toUtf8(file.read(), { file: file.name })) {
    const text = decoder.write(chunk);
    if (isSound && text.includes('\uFFFD') && !chunk.includes('\uFFFD') && !isUtf8(chunk)) {
      isSound = false;
      into?.report({ code: 'bad-bytes' });
    }
    stream.write(text);
  }
  stream.write(decoder.end());
  stream.end();
}

/** For a file with a document in each line, where a broken line need not end the reading. */
export async function forEachJsonLine(
  file: SourceFile,
  into: RowSink,
  take: (value: unknown, line: number) => void,
  takeBroken: (line: number) => void,
): Promise<void> {
  const found: unknown[] = [];
  const open = (): JsonStream => new JsonStream(file.name, ['$'], (value) => found.push(value));
  let stream = open();
  await forEachLine(file, into, (text, line) => {
    try {
      stream.write(`${text}\n`);
      stream.end();
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      stream = open();
      takeBroken(line);
    }
    for (const value of found.splice(0)) take(value, line);
  });
}

/** The documents in a text, with values as `forEachJsonValue` gives them. Null if any is broken. */
export function parseDocuments(text: string): unknown[] | null {
  const found: unknown[] = [];
  const stream = new JsonStream('', ['$'], (document) => found.push(document));
  try {
    stream.write(`${text}\n`);
    stream.end();
    return found;
  } catch (error) {
    if (error instanceof Failure) return null;
    throw error;
  }
}

/** JSON.parse would round it. */
const LONG_INTEGER = /[:,[]\s*-?\d{16}/;

/** The one document in a text, if JSON.parse reads it exactly. That is far quicker than a stream. */
export const parsePlainJson = (text: string): unknown =>
  LONG_INTEGER.test(text) ? undefined : parseJson(text);

/** Enough that an odd one does not decide what a file is. */
const MAX_HEAD_DOCUMENTS = 7;
const headDocuments = new WeakMap<FileHead, unknown[]>();

/** The documents in a file's head, up to where it ends or stops being JSON. The last may be partial. */
export function documentsInHead(head: FileHead): unknown[] {
  let found = headDocuments.get(head);
  if (!found) {
    found = /^\s*[[{]/.test(head.text) ? (documentPerLine(head) ?? streamHead(head)) : [];
    headDocuments.set(head, found);
  }
  return found;
}

function documentPerLine({ text }: FileHead): unknown[] | null {
  const found: unknown[] = [];
  for (const line of text.split('\n', MAX_HEAD_DOCUMENTS)) {
    const document = parsePlainJson(line);
    if (document === undefined) return null;
    found.push(document);
  }
  return found;
}

function streamHead(head: FileHead): unknown[] {
  const found: unknown[] = [];
  const stream = new JsonStream(head.file.name, ['$'], (document) => found.push(document));
  try {
    for (const [line] of head.text.matchAll(/[^\n]+\n*|\n+/g)) {
      if (found.length >= MAX_HEAD_DOCUMENTS) return found;
      stream.write(line);
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
  if (stream.unfinished !== undefined) found.push(stream.unfinished);
  return found;
}
