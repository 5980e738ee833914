// The template miner. docs/reference/log-patterns.md describes the method.
import { TIME_WORDS } from '../times';
import { countWords, joinEqual, type Cluster } from './clusters';
import { cutHeaders } from './header';
import { joinByBrackets, joinByCompounds, joinByPhrases, joinEmptyValues } from './phraseSlots';
import { MAX_SHAPE_LENGTH, NUMBER } from './shape';
import { joinVariables, templateText, tokenize } from './tokens';
import { joinByOneWord, joinBySeveralWords, joinStrays } from './wordSlots';

export interface Shape {
  text: string;
  rows: number;
  /** Whose lines these are, such as a service. Each writer has its own header. */
  writer: string;
}

const MAX_ROUNDS = 4;
const MAX_TOKENS = 100;
const SHOWN_OF_LONG_WORD = 300;
const MAX_WORDLESS_TEMPLATES = 200;

const LATER_STEPS = [
  joinBySeveralWords,
  joinStrays,
  joinByPhrases,
  joinByBrackets,
  joinByCompounds,
  joinEmptyValues,
];

const { weekday, month, zone } = TIME_WORDS;
const DATE_WORDS = new RegExp(
  String.raw`\b(?:${weekday},? +)?(?:${NUMBER}[ /-])?(?:${month})[ /,-]+${NUMBER}|\b${weekday},? ${NUMBER}|${NUMBER} (?:${zone}|[AP]M)\b`,
  'g',
);
/** Only some lines start so: those whose time the reader could not take off. */
const UNREAD_TIME = new RegExp(String.raw`^${NUMBER}\|`);

/** Half a word at the end of a long list would make a template of its own. */
function startOf(shape: string): string {
  if (shape.length < MAX_SHAPE_LENGTH) return shape.trimEnd();
  const space = shape.lastIndexOf(' ', MAX_SHAPE_LENGTH - 1);
  return shape.slice(0, space > MAX_SHAPE_LENGTH / 2 ? space : space + 1 + SHOWN_OF_LONG_WORD);
}

function withoutHeaders(shapes: readonly Shape[]): Cluster[] {
  const lines = shapes.map(({ text, rows, writer }, place) => {
    const start = startOf(text).toWellFormed().replace(UNREAD_TIME, '');
    return {
      text: start.replace(DATE_WORDS, NUMBER).replace(DATE_WORDS, NUMBER),
      rows,
      writer,
      place,
    };
  });
  // Sorted, so that ties are settled in the same way whatever the order of the lines.
  lines.sort((a, b) => Number(a.text > b.text) - Number(a.text < b.text));
  return [...Map.groupBy(lines, ({ writer }) => writer).values()].flatMap((own) => {
    const messages = cutHeaders(own);
    return own.map(({ rows, place }, at) => ({
      tokens: tokenize(messages[at] ?? '').slice(0, MAX_TOKENS),
      shapes: [place],
      rows,
    }));
  });
}

/** The template of each shape. */
export function mineShapes(shapes: readonly Shape[]): string[] {
  const lines = withoutHeaders(shapes);
  const wordless = lines.filter(({ tokens }) => countWords(tokens) === 0);
  const texts = wordless.map(({ tokens }) => templateText(tokens));
  let clusters = joinEqual(lines);
  const knownValues = new Set<string>();
  for (let round = 0, before = Infinity; round < MAX_ROUNDS && clusters.length < before; round++) {
    before = clusters.length;
    clusters = joinByOneWord(clusters, knownValues);
    for (const join of LATER_STEPS) clusters = join(clusters);
  }
  const whole = clusters.map((cluster) => ({ ...cluster, tokens: joinVariables(cluster.tokens) }));
  const templates = new Array<string>(shapes.length);
  for (const cluster of joinEqual(whole)) {
    const text = templateText(cluster.tokens);
    for (const place of cluster.shapes) templates[place] = text;
  }
  // Only their text tells apart lines without words, such as the frames of Go's stack traces.
  if (new Set(texts).size <= MAX_WORDLESS_TEMPLATES) {
    for (const [at, line] of wordless.entries()) templates[line.shapes[0] ?? 0] = texts[at] ?? '';
  }
  return templates;
}
