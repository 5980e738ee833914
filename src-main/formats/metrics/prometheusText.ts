// What a /metrics endpoint answers, in Prometheus's text format or OpenMetrics.
import { millis, millisToMicros, type Micros } from '@contract/time';
import { LRUCache } from 'lru-cache';
import type { MetricType, Series } from '../../store/model';
import type { RowSink } from '../../store/rowSink';
import { unixTime } from '../../store/times';
import type { SourceFile } from '../files';
import type { Format } from '../format';
import { headLines, isBlank } from '../text/headLines';
import { forEachLine } from '../text/lines';
import { closingQuote, matchAt } from '../text/quoted';
import { sampleValue } from './samples';

const NAME = /[a-zA-Z_:][\w:.]*/y;
const BLANKS = /[ \t]*/y;
/** The value and the time. An exemplar may follow, which is no point of the series. */
const READING = /([\w.+-]+)(?:[ \t]+([\d.e+-]+))?(?:[ \t]*$|[ \t]+# ?\{)/iy;
const METADATA = /^[ \t]*#[ \t]*(TYPE|UNIT)[ \t]+/;
const MARK =
  /^# (?:TYPE .+ (?:counter|gauge|histogram|summary|untyped|unknown|info|stateset)|EOF)\s*$/;
const SUFFIX = /_(?:total|bucket|count|sum|created|gcount|gsum|info)$/;
const MAX_CACHED_SERIES = 100_000;
const MAX_SHOWN_LENGTH = 60;

/** For each type of family, what its samples are, by the suffix of their names. */
const TYPES: Record<string, Record<string, MetricType | undefined> | undefined> = {
  counter: { '': 'counter', _total: 'counter', _created: 'gauge' },
  gauge: { '': 'gauge' },
  histogram: { _bucket: 'histogram', _count: 'histogram', _sum: 'histogram', _created: 'gauge' },
  gaugehistogram: { _bucket: 'gauge', _gcount: 'gauge', _gsum: 'gauge' },
  summary: { '': 'gauge', _count: 'counter', _sum: 'counter', _created: 'gauge' },
  info: { '': 'gauge', _info: 'gauge' },
  stateset: { '': 'gauge' },
};
const UNITLESS_SUFFIXES = ['_bucket', '_count', '_gcount', '_created'];

interface Token {
  text: string;
  /** Past the blanks that follow it. */
  end: number;
}

function skipBlanks(line: string, at: number): number {
  return at + (matchAt(BLANKS, line, at)?.[0].length ?? 0);
}

function quotedAt(line: string, at: number): Token | null {
  const close = line[at] === '"' ? closingQuote(line, at) : -1;
  if (close < 0) return null;
  const text = line
    .slice(at + 1, close)
    .replace(/\\([\\"n])/g, (_, escaped: string) => (escaped === 'n' ? '\n' : escaped));
  return { text, end: skipBlanks(line, close + 1) };
}

function bareNameAt(line: string, at: number): Token | null {
  const text = matchAt(NAME, line, at)?.[0];
  return text === undefined ? null : { text, end: skipBlanks(line, at + text.length) };
}

const nameAt = (line: string, at: number): Token | null =>
  bareNameAt(line, at) ?? quotedAt(line, at);

interface Sample {
  /** The name and labels as they are written. */
  key: string;
  name: string;
  labels: Map<string, string>;
  value: number;
  time: string | undefined;
}

/** Reads `{…}` into `labels`, where a quoted name alone is the metric's. Gives its end, or -1. */
function readLabels(line: string, open: number, labels: Map<string, string>): number {
  let at = skipBlanks(line, open + 1);
  while (line[at] !== '}') {
    const name = nameAt(line, at);
    if (!name) return -1;
    const isPair = line[name.end] === '=';
    const value = isPair ? quotedAt(line, skipBlanks(line, name.end + 1)) : quotedAt(line, at);
    const key = isPair ? name.text : '__name__';
    if (!value || labels.has(key)) return -1;
    labels.set(key, value.text);
    at = value.end;
    if (line[at] === ',') at = skipBlanks(line, at + 1);
    else if (line[at] !== '}') return -1;
  }
  return skipBlanks(line, at + 1);
}

function parseSample(line: string): Sample | null {
  // No sample ends so, and every line of a JSON log does.
  if (line.endsWith('}')) return null;
  const start = skipBlanks(line, 0);
  const bare = bareNameAt(line, start);
  const labels = new Map<string, string>();
  let end = bare?.end ?? start;
  if (line[end] === '{') end = readLabels(line, end, labels);
  const name = bare?.text ?? labels.get('__name__');
  // Without a blank, `node-1` would be a name and a value.
  const isSplit = end > 0 && /[ \t}]/.test(line.charAt(end - 1));
  const [, spelled, time] = (isSplit ? matchAt(READING, line, end) : null) ?? [];
  const value = sampleValue(spelled);
  if (!name || value === undefined) return null;
  labels.delete('__name__');
  return { key: line.slice(start, end), name, labels, value, time };
}

/** Seconds in OpenMetrics and milliseconds before it, which the size tells apart. */
const timeOf = (text: string): Micros | null => unixTime(text) ?? unixTime(Number(text).toFixed(6));

const isComment = (line: string): boolean => /^[ \t]*#/.test(line);

/** Turns the lines of one file into points. */
class Exposition {
  private readonly into: RowSink;
  private readonly families = new Map<string, { TYPE?: string; UNIT?: string }>();
  private readonly series = new LRUCache<string, Series>({ max: MAX_CACHED_SERIES });
  /** The last sample without a time of each series. The file's time is that of its last scrape. */
  private readonly untimed = new Map<string, { series: Series; value: number; line: number }>();
  private lastTime: string | undefined;

  constructor(into: RowSink) {
    this.into = into;
  }

  take(text: string, line: number): void {
    if (isComment(text)) this.takeMetadata(text);
    else if (!isBlank(text)) this.takeSample(text, line);
  }

  private takeSample(text: string, line: number): void {
    const sample = parseSample(text);
    const time = sample?.time === undefined ? undefined : timeOf(sample.time);
    if (!sample || time === null) {
      const params = { value: text.slice(0, MAX_SHOWN_LENGTH) };
      this.into.reject('points', { code: 'bad-metric-line', line, params });
      return;
    }
    this.lastTime = sample.time;
    const series = this.seriesOf(sample);
    const { value } = sample;
    if (time !== undefined) {
      this.into.point(series, { time, value }, line);
      return;
    }
    const earlier = this.untimed.get(sample.key);
    if (earlier) this.into.reject('points', { code: 'untimed-repeat', line: earlier.line });
    this.untimed.set(sample.key, { series, value, line });
  }

  /** A number that is cut off still reads as one. Only a time of the usual length shows it whole. */
  takeUnended(text: string, line: number): void {
    if (isComment(text) || isBlank(text)) return;
    if (this.lastTime === undefined || parseSample(text)?.time?.length !== this.lastTime.length) {
      this.into.reject('points', { code: 'cut-sample', line });
      return;
    }
    this.into.report({ code: 'no-line-end', line });
    this.take(text, line);
  }

  finish({ modifiedAt }: SourceFile): void {
    const time = millisToMicros(millis(Math.floor(modifiedAt)));
    for (const { series, value, line } of this.untimed.values()) {
      this.into.point(series, { time, value }, line);
    }
    if (this.untimed.size === 0) return;
    const params = { count: this.untimed.size, time: new Date(modifiedAt).toISOString() };
    this.into.report({ code: 'file-time', params });
  }

  private takeMetadata(text: string): void {
    const [header, keyword] = METADATA.exec(text) ?? [];
    const name = header === undefined ? null : nameAt(text, header.length);
    if (!name || keyword === undefined) return;
    const value = text.slice(name.end).trim() || undefined;
    this.families.set(name.text, { ...this.families.get(name.text), [keyword]: value });
  }

  private seriesOf({ key, name, labels }: Sample): Series {
    const known = this.series.get(key);
    if (known) return known;
    const suffix = this.families.has(name) ? '' : (SUFFIX.exec(name)?.[0] ?? '');
    const family = this.families.get(name.slice(0, name.length - suffix.length));
    const type = TYPES[family?.TYPE?.toLowerCase() ?? '']?.[suffix];
    const hasUnit = (suffix === '' || type !== undefined) && !UNITLESS_SUFFIXES.includes(suffix);
    // Copied, since a slice of a line keeps its whole chunk of the file in memory.
    const series = structuredClone({
      name,
      labels: Object.fromEntries(labels),
      type,
      unit: hasUnit ? family?.UNIT : undefined,
    });
    this.series.set(structuredClone(key), series);
    return series;
  }
}

async function readExposition(into: RowSink, file: SourceFile): Promise<void> {
  const exposition = new Exposition(into);
  let lastByte: number | undefined;
  const watched: SourceFile = {
    ...file,
    async *read(options) {
      for await (const chunk of file.read(options)) {
        // In UTF-16, a zero may follow the line end.
        lastByte = chunk.findLast((byte) => byte !== 0) ?? lastByte;
        yield chunk;
      }
    },
  };
  let last = { text: '', line: 0 };
  let isEnded = true;
  try {
    await forEachLine(watched, into, (text, line) => {
      exposition.take(last.text, last.line);
      last = { text, line };
    });
    isEnded = lastByte === 0x0a || lastByte === 0x0d;
  } finally {
    if (isEnded) exposition.take(last.text, last.line);
    else exposition.takeUnended(last.text, last.line);
    exposition.finish(file);
  }
}

export const prometheusText: Format = {
  name: 'prometheus-text',
  recognise(head) {
    const lines = headLines(head);
    const others = lines.filter((line) => !isComment(line));
    const samples = others.flatMap((line) => parseSample(line) ?? []);
    const isMarked = lines.some((line) => MARK.test(line));
    if (samples.length === 0 || samples.length < others.length * (isMarked ? 0.3 : 0.6))
      return null;
    // A word and a number alone could be a setting.
    const isMetric = ({ labels, time, name }: Sample): boolean =>
      labels.size > 0 || (time?.length ?? 0) >= 10 || SUFFIX.test(name);
    if (!isMarked && !samples.some(isMetric) && !head.file.name.endsWith('.prom')) return null;
    return { confidence: isMarked ? 'certain' : 'likely', signal: 'points', read: readExposition };
  },
};
