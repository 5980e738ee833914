// Works out from the start of a file whether it is a text log, and of which kind.
import { Failure } from '@contract/failure';
import { showsNameAndLevel } from '../../store/levels';
import type { LogRow } from '../../store/model';
import { findDateOrder } from '../../store/times';
import { baseName, placeOf, type SourceFile } from '../files';
import type { Confidence, FileHead } from '../format';
import { headLines } from '../text/headLines';
import { cutComposePrefix, cutKubectlPrefix, type PrefixedLine } from './prefixes';
import { cutStamp, stampAt, type StampStyle } from './stamps';
import { parseSyslog } from './syslog';
import { hasFullStamp, parseTextLine, type LineKind, type LineStyle } from './textLine';

export type TextKind = Exclude<LineKind, 'json'> | 'kubectl' | 'compose';

export interface TextLayout {
  kind: TextKind;
  confidence: Confidence;
  style: LineStyle;
  cutPrefix: (line: string) => PrefixedLine | null;
  /** Records start with a full time stamp, or some container's may. Later lines belong to them. */
  joinsLines: boolean;
  /** The containers, or '' without a prefix, that write a logger's name between stamp and level. */
  namingLoggers: Set<string>;
}

/** The share of lines that shows a file's kind in spite of stack traces between them. */
const SOME = 0.1;
const MIN_SHARE = 0.5;
const NEARLY_ALL = 0.8;

/** What rotation, packing and saving add to a name. */
const NAME_ENDING = /(?:[._-](?:\d[\dT]*|txt|old|gz|zst)){1,12}$/i;
const LOG_NAME =
  /(?:^|[._-])(?:logs?|out|err|stdout|stderr|syslog|dmesg)$|^messages$|^logs?[_-][^.]*$/i;
const NOTE_NAME = /^(?:readme|licen[cs]e|notes?|notice|changelog|makefile|dockerfile)\b/i;
/** Text in such a file is a damaged file of that kind, and deserves a message. */
const DATA_NAME = /\.(?:csv|tsv|json|parquet|pb|binpb|prom|xlsx?|zip|tar|tgz)$/i;
// oxlint-disable-next-line no-control-regex
const BINARY = /[\0-\x06\x10-\x1a\uFFFD]/g;
const MARKUP = /^\s*<(?:[?!]|[a-z][\w:-]*[\s>])/i;
const JSON_DOCUMENT = /^\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[[{"\]]|-?[\d.]+\s*,|$))/;
/** Such lines say nothing of a file's kind. */
const TRACE_LINE =
  /^(?:\s|$|Caused by|Traceback |goroutine |created by |panic|#\d+ |[\w.$]+(?:Error|Exception)\b|[\w./*()-]+\(.*\)$)/;
const ISO_START = /^\d{4}-\d\d-\d\d/;
const MAX_TRACE_LINE_LENGTH = 300;
const LOGFMT_KEY = /(?:^| )(?:time|ts|t|timestamp|level|lvl|at|msg|message)=/;

const count = <T>(items: readonly T[], test: (item: T) => unknown): number =>
  items.filter(test).length;

function isNamedLikeLog(file: SourceFile): boolean {
  const name = baseName(file).replace(NAME_ENDING, '');
  if (LOG_NAME.test(name)) return true;
  const isInLogFolder = /^logs?$/i.test(placeOf(file).at(-2) ?? '');
  return isInLogFolder && !name.includes('.') && !NOTE_NAME.test(name);
}

/** Whether a file with little or no sign of a log in it may be taken for one. */
function mayBeLog({ file, text }: FileHead, startsWithRecord: boolean): boolean {
  if (!isNamedLikeLog(file) && (!file.wasChosen || DATA_NAME.test(file.name))) return false;
  const isBinary = (text.match(BINARY)?.length ?? 0) > text.length / 100;
  return !isBinary && !MARKUP.test(text) && (startsWithRecord || !JSON_DOCUMENT.test(text));
}

/** A header, and under it rows of as many cells, the first of which is a time. */
function isTable(lines: string[], style: StampStyle): boolean {
  const first = lines.findIndex((line) => stampAt(line, 0, style));
  const header = lines[first - 1];
  if (header === undefined) return false;
  const rows = lines.slice(first);
  return [',', ';', '\t', '|'].some((delimiter) => {
    const cellsOf = (line: string): string[] => line.replace(/"[^"]*"/g, '').split(delimiter);
    const names = cellsOf(header);
    if (names.length < 2 || /^\s*\d/.test(header)) return false;
    const isRow = (line: string): boolean => {
      const { 0: time = '', length } = cellsOf(line);
      const hasMillis = /^,\d{3} [^,]/.test(line.slice(time.length));
      return (
        length === names.length &&
        !hasMillis &&
        stampAt(time, 0, style)?.end === time.trimEnd().length
      );
    };
    return count(rows, isRow) >= rows.length * MIN_SHARE;
  });
}

function findStyle(lines: string[], { options }: FileHead): LineStyle & { unsettled?: string } {
  // A line that starts with its year reads the same in every style, and is read only if need be.
  const isoLines = lines.filter((line) => ISO_START.test(line));
  const otherLines = lines.filter((line) => !ISO_START.test(line));
  const isoCount = (): number => count(isoLines, (line) => stampAt(line, 0, { isUnix: false }));
  const stampsIn = (style: StampStyle): string[] =>
    otherLines.flatMap((line) => {
      const stamp = cutStamp(line, style);
      return stamp ? line.slice(stamp.start, stamp.end) : [];
    });
  const dates = (['day-first', 'month-first'] as const).flatMap((order) =>
    stampsIn({ order, isUnix: false }),
  );
  const order =
    options.dateOrder === 'year-first'
      ? options.dateOrder
      : (findDateOrder(dates) ?? options.dateOrder);
  const unsettled = dates.find((date) => !stampAt(date, 0, { order, isUnix: false }));
  const unixTimes = count(stampsIn({ isUnix: true }), (stamp) => /^\d{10}/.test(stamp));
  const style = {
    order,
    isUnix: unixTimes > lines.length * SOME && unixTimes > isoCount() + dates.length / 2,
  };

  const stamped = (): number => isoCount() + count(otherLines, (line) => stampAt(line, 0, style));
  const tagged = lines.filter(
    (line) =>
      !line.startsWith('<') && /:(?: |$)/.test(line) && parseSyslog(line, style, 'tag')?.node,
  );
  // No syslog daemon writes these, so such lines need a process id to pass for its own.
  const isDoubtful = (line: string): boolean =>
    /^\S+Z |^[\d/.-]+ \d/.test(line) && !/\]: /.test(line);
  const isSyslog = !tagged.every(isDoubtful) && tagged.length >= stamped() * NEARLY_ALL;
  return { ...style, isSyslog, unsettled: order ? undefined : unsettled };
}

function findPrefix(lines: readonly string[]): 'kubectl' | 'compose' | null {
  if (count(lines, cutKubectlPrefix) >= lines.length * MIN_SHARE) return 'kubectl';
  return count(lines, cutComposePrefix) >= lines.length * MIN_SHARE ? 'compose' : null;
}

function findNamingLoggers(lines: { name: string; kind: string; row: LogRow }[]): Set<string> {
  const stamped = lines.filter(({ kind }) => kind === 'stamped');
  const naming = [...Map.groupBy(stamped, ({ name }) => name)].filter(
    ([, own]) =>
      count(own, ({ row }) => showsNameAndLevel(row.body ?? '')) >= own.length * MIN_SHARE,
  );
  return new Set(naming.map(([name]) => name));
}

function findLayout(head: FileHead): TextLayout | null {
  const whole = headLines(head);
  if (whole.every((line) => line.startsWith('{"') && line.endsWith('}'))) return null;
  const prefix = findPrefix(whole);
  const cutPrefix = prefix === 'compose' ? cutComposePrefix : cutKubectlPrefix;
  const telling = whole
    .map((line) => cutPrefix(line) ?? { name: '', rest: line })
    .filter(({ rest }) => !TRACE_LINE.test(rest.slice(0, MAX_TRACE_LINE_LENGTH)));
  const lines = telling.map(({ rest }) => rest);
  const { unsettled, ...style } = findStyle(lines, head);
  const guess: LineStyle = { ...style, order: style.order ?? 'day-first' };
  if (!prefix && isTable(lines, guess)) return null;

  const parsed = telling.map(({ name, rest }) => {
    const { kind, row } = parseTextLine(rest, guess);
    return { name, row, kind: kind === 'logfmt' && !LOGFMT_KEY.test(rest) ? 'plain' : kind };
  });
  const records = parsed.filter(({ kind }) => kind !== 'plain' && kind !== 'json');
  const jsonLines = count(parsed, ({ kind }) => kind === 'json');
  if (!prefix && jsonLines > lines.length * MIN_SHARE) return null;
  const share = records.length / Math.max(lines.length - jsonLines, 1);
  const [commonest] = [...Map.groupBy(records, ({ kind }) => kind).values()].sort(
    (a, b) => b.length - a.length,
  );
  const sample = share >= SOME ? commonest?.[0] : undefined;

  const hasReplicas =
    prefix === 'compose' &&
    whole.some((line) => /[_-]\d+$/.test(cutPrefix(line)?.source.pod ?? ''));
  const isLikely = prefix === 'kubectl' || hasReplicas || share >= MIN_SHARE;
  const startsWithRecord = parsed[0]?.kind !== 'plain' && lines.length > 0;
  if (!isLikely && !mayBeLog(head, startsWithRecord)) return null;
  if (unsettled !== undefined && share >= SOME) {
    throw new Failure('archive-ambiguous-date', { file: head.file.name, value: unsettled });
  }

  const kind = prefix ?? (sample?.kind as TextKind | undefined) ?? 'plain';
  const joinsLines = prefix !== null || (sample !== undefined && hasFullStamp(sample));
  const namingLoggers = findNamingLoggers(parsed);
  const confidence = isLikely ? 'likely' : 'possible';
  return { kind, confidence, style, cutPrefix, joinsLines, namingLoggers };
}

const layouts = new WeakMap<FileHead, TextLayout | null>();

/** Null for a file that is no text log. Each kind's format asks, so the answer is kept. */
export function textLayoutOf(head: FileHead): TextLayout | null {
  if (!layouts.has(head)) layouts.set(head, findLayout(head));
  return layouts.get(head) ?? null;
}
