// The words of the query language. What a character means depends on whether a value is due:
// `url:http://a:80` has one field, and `delta:-5` no negation.
import { createToken, Lexer, type IToken, type TokenType } from 'chevrotain';

const QUOTED = String.raw`"(?:[^"\\]|\\[^])*"`;
const END_OF_WORD = String.raw`(?=[\s()"]|$)`;
const NAME = String.raw`(?:${QUOTED}|\*(?=:)|(?:[\p{L}_@$]|\\[^])(?:[\p{L}\p{M}\p{N}_@$./-]|\\[^])*)`;
const BOUND = String.raw`(${QUOTED}|[^\s"\]}]+)`;
export const RANGE = new RegExp(String.raw`[\[{]\s*${BOUND}\s+TO\s+${BOUND}\s*[\]}]`, 'iu');

type Condition = (earlier: IToken[], text: string, offset: number) => boolean;

function token(name: string, source: string, applies: Condition = () => true): TokenType {
  const pattern = new RegExp(source, 'iuy');
  return createToken({
    name,
    line_breaks: false,
    pattern: (text: string, offset: number, earlier: IToken[]) => {
      pattern.lastIndex = offset;
      const match = pattern.exec(text);
      return match && applies(earlier, text, offset) ? match : null;
    },
  });
}

const followsField = (earlier: IToken[]): boolean =>
  [Field, Comparison].some((type) => earlier.at(-1)?.tokenType === type);

/** The field whose value would come after these tokens, as in `level:` or `level:(a OR`. */
export function openField(earlier: IToken[]): IToken | undefined {
  if (earlier.at(-1)?.tokenType === Comparison) return openField(earlier.slice(0, -1));
  if (earlier.at(-1)?.tokenType === Field) return earlier.at(-1);
  const groups: (IToken | undefined)[] = [];
  earlier.forEach(({ tokenType }, index) => {
    const before = earlier[index - 1];
    if (tokenType === Open) groups.push(before?.tokenType === Field ? before : groups.at(-1));
    else if (tokenType === Close) groups.pop();
  });
  return groups.at(-1);
}

const isValueDue: Condition = (earlier) => openField(earlier) !== undefined;
/** `state:OR` is a value, and `state: OR` lacks one. */
const isOperatorAllowed: Condition = (earlier, text, offset) =>
  !followsField(earlier) || /\s/.test(text.charAt(offset - 1));

const Space = createToken({ name: 'Space', pattern: /\s+/, group: Lexer.SKIPPED });
export const Open = token('Open', String.raw`\(`);
export const Close = token('Close', String.raw`\)`);
export const And = token('And', `AND${END_OF_WORD}|&&`, isOperatorAllowed);
export const Or = token('Or', String.raw`OR${END_OF_WORD}|\|\|`, isOperatorAllowed);
export const Not = token(
  'Not',
  String.raw`NOT${END_OF_WORD}|-(?=[^\s)-])|!(?=[^\s)=])`,
  (earlier, text, offset) =>
    /[-!]/.test(text.charAt(offset))
      ? !followsField(earlier) && !(openField(earlier) && /^-[\d.]/.test(text.slice(offset)))
      : isOperatorAllowed(earlier, text, offset),
);
/** Lucene's mark of a term that must match, as every term must here. */
export const Must = token('Must', String.raw`\+(?=[\p{L}"(])`, (...at) => !isValueDue(...at));
/** With its colon, which Kibana leaves out before a comparison. */
export const Field = token(
  'Field',
  String.raw`${NAME}(?:\s*:(?!//|:)|(?<!-)(?=\s*[<>]=?\s*-?\d))`,
  (...at) => !isValueDue(...at),
);
export const Comparison = token('Comparison', '[<>]=?', (earlier, text, offset) =>
  openField(earlier) ? true : /^[<>]=?\s*-?\d/.test(text.slice(offset)),
);
export const Range = token('Range', RANGE.source);
export const BrokenRange = token('BrokenRange', String.raw`[\[{]`, isValueDue);
export const Phrase = token('Phrase', QUOTED);
export const UnclosedPhrase = token('UnclosedPhrase', '"[^]*');
export const StrayColon = token('StrayColon', ':(?!:)', (...at) => !isValueDue(...at));
export const Word = token('Word', String.raw`(?:[^\s()"\\]|\\[^])+`);
export const StrayEscape = token('StrayEscape', String.raw`\\`);

// prettier-ignore
export const TOKENS = [
  Space, Open, Close, And, Or, Not, Must, Field, Comparison, Range, BrokenRange, Phrase,
  UnclosedPhrase, StrayColon, Word, StrayEscape,
];

let lexer: Lexer | undefined;

/** Every character belongs to a token or is space, so this never fails. */
export function tokenize(text: string): IToken[] {
  lexer ??= new Lexer(TOKENS, { positionTracking: 'onlyOffset', safeMode: true });
  return lexer.tokenize(text).tokens;
}

/** A backslash before a letter or digit stays, as in `C:\temp`, but for `\u000a`. */
export const unescapeText = (text: string): string =>
  text.replace(/\\(?:u([\da-fA-F]{4})|([^\p{L}\p{N}]))/gu, (_, code?: string, sign?: string) =>
    code === undefined ? (sign ?? '') : String.fromCharCode(parseInt(code, 16)),
  );

/** What a word or a quoted phrase stands for. */
export const literalOf = (image: string): string =>
  unescapeText(image.startsWith('"') ? image.slice(1, -1) : image).toWellFormed();

export const nameOfField = ({ image }: IToken): string =>
  literalOf(image.replace(/(?<!\\)\s*:$/, ''));
