import { micros } from '@contract/time';
import type { Attributes, LogRow } from '../../store/model';
import { originOf } from '../../store/origin';
import type { RowSink } from '../../store/rowSink';
import { parseTime } from '../../store/times';
import { hasResultType, NOTE_PATHS, noteReader, RESULT_PATHS } from '../metrics/prometheusAnswer';
import { answerFormat, type AnswerOutput, type AnswerReader } from '../text/answerFormat';
import { hasOnly, isList, isObject, itemsOf, membersOf, textOf } from '../../store/jsonShapes';
import type { JsonPlace } from '../text/jsonValues';
import { withIds } from './idsInText';
import { withContent } from './lineContent';

const NANOSECONDS = /^\d{18,19}$/;
const SORTED_AT_ONCE = 20_000;

interface Entry {
  nanos: bigint;
  text: string;
  labels: Attributes;
  line: number;
}

function nanosOf(time: unknown): bigint | null {
  const text = textOf(time);
  if (NANOSECONDS.test(text)) return BigInt(text);
  const parsed = parseTime(text);
  if (typeof parsed !== 'number') return null;
  const [, rest = ''] = /:\d\d\.\d{6}(\d{1,3})/.exec(text) ?? [];
  return BigInt(parsed) * 1000n + BigInt(rest.padEnd(3, '0'));
}

/** A key, at any depth, in which the store may find the line's own pod or service. */
const OWNER_KEY = /"[^"]{0,60}(?:pod|service|svc|app|host|node|name|identifier)[^"]{0,60}"\s*:/i;

/** Loki fills in `unknown` and `unknown_service` where it finds nothing. */
export function lokiRow({ nanos, text, labels }: Omit<Entry, 'line'>): LogRow {
  const label = (names: string[]): string | undefined =>
    names
      .map((name) => labels[name])
      .find((value): value is string => typeof value === 'string' && !/^(unknown)?$/.test(value));
  const isNameless = labels.service_name === 'unknown_service';
  const origin = originOf(isNameless ? { ...labels, service_name: '' } : labels);
  const wrapper = {
    ...origin,
    time: micros(Number(nanos / 1000n)),
    level: label(['level', 'severity_text', 'detected_level']),
    attributes: labels,
  };
  const row = withIds(withContent(wrapper, text));
  if (!(origin.service ?? origin.pod) && !OWNER_KEY.test(row.fields ?? '')) {
    row.pod = label(['container', 'job'])?.split('/').at(-1);
  }
  row.traceId = label(['trace_id', 'traceID', 'traceId']) ?? row.traceId;
  row.spanId = label(['span_id', 'spanID', 'spanId']) ?? row.spanId;
  return row;
}

/**
 * The store keeps the file's order within a microsecond, but Loki gives one stream after another,
 * and by default the newest entry first.
 */
class TimeOrder {
  private entries: Entry[] = [];
  private previous: Entry | undefined;
  /** Positive when most steps within streams go forward in time. */
  private direction = 0;

  constructor(private readonly into: RowSink) {}

  /** Takes a whole stream, or the next entry of a list that is all in one order. */
  add(entries: Entry[], isStream: boolean): void {
    if (isStream) this.previous = undefined;
    const isNewMicrosecond =
      (entries[0]?.nanos ?? 0n) / 1000n !== (this.previous?.nanos ?? 0n) / 1000n;
    if (this.entries.length >= SORTED_AT_ONCE && isNewMicrosecond) this.flush();
    for (const entry of entries) {
      if (this.previous) this.direction += Math.sign(Number(entry.nanos - this.previous.nanos));
      this.previous = entry;
      this.entries.push(entry);
    }
  }

  flush(): void {
    if (this.direction < 0) this.entries.reverse();
    this.entries.sort((a, b) => Number(a.nanos - b.nanos));
    for (const entry of this.entries.splice(0)) this.into.log(lokiRow(entry), entry.line);
  }
}

/** Structured metadata is flat, or sorted into kinds where the query asked for that. */
export function metadataOf(metadata: unknown): Attributes {
  const members = membersOf(metadata);
  const { structuredMetadata, parsed } = members;
  return isObject(structuredMetadata) || isObject(parsed)
    ? { ...membersOf(parsed), ...membersOf(structuredMetadata) }
    : members;
}

function open(output: AnswerOutput): AnswerReader {
  const order = new TimeOrder(output.into);
  function toEntries(
    time: unknown,
    text: unknown,
    labels: Attributes,
    place: JsonPlace,
    members: PropertyKey[][],
  ): Entry[] {
    const nanos = nanosOf(time);
    if (nanos !== null && typeof text === 'string')
      return [{ nanos, text, labels, line: place.line }];
    output.reject(place, members[nanos === null ? 0 : 1] ?? []);
    return [];
  }
  return {
    item(item, place) {
      const { stream, values, timestamp, line, labels, fields } = membersOf(item);
      if (isList(values)) {
        const entries = values.flatMap((value, index) => {
          const [time, text, metadata] = itemsOf(value);
          const all = metadata
            ? { ...membersOf(stream), ...metadataOf(metadata) }
            : membersOf(stream);
          return toEntries(
            time,
            text,
            all,
            place,
            [0, 1].map((at) => ['values', index, at]),
          );
        });
        order.add(entries, true);
      } else if (stream) output.reject(place, ['values']);
      else
        order.add(
          toEntries(timestamp, line, membersOf(labels ?? fields), place, [['timestamp'], ['line']]),
          false,
        );
    },
    note: noteReader(output),
    end: () => order.flush(),
  };
}

const isStream = (value: unknown): boolean =>
  isObject(value) &&
  hasOnly(value, ['stream', 'values']) &&
  isList(value.values) &&
  (isObject(value.stream) || NANOSECONDS.test(textOf(itemsOf(value.values[0])[0])));

/** As `logcli -o jsonl` prints it, or as Grafana downloads it, with `fields` for its labels. */
const isEntry = (value: unknown): boolean =>
  isObject(value) &&
  hasOnly(value, ['timestamp', 'line', 'labels', 'fields', 'date']) &&
  typeof value.line === 'string' &&
  nanosOf(value.timestamp) !== null;

/** The results of a log query in Loki. Those of a metric query are in Prometheus's format. */
export const loki = answerFormat({
  name: 'loki',
  signal: 'logs',
  itemPaths: [...RESULT_PATHS, '.streams.*'],
  notePaths: NOTE_PATHS,
  isItem: (value) => isStream(value) || isEntry(value),
  isAnswer: (answer) => hasResultType(answer, ['streams']),
  open,
});
