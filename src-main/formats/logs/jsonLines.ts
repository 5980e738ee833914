import { fieldKey, LOG_FIELDS } from '../../store/logFieldNames';
import { itemsOf, membersOf } from '../../store/jsonShapes';
import type { BulkQuery } from '../../store/rowSink';
import { unpackTime } from '../../store/timeSql';
import type { FileHead, Format, Reading } from '../format';
import { documentsInHead, forEachJsonValue } from '../text/jsonValues';
import { bulkLines } from '../text/lines';

const NAMED_AS_LOG = /\.(log|jsonl|ndjson)\b/i;
const SAMPLE_LINES = 200;
/** Stack traces and start-up banners lie between a program's JSON lines. */
const MIN_JSON_SHARE = 0.2;

const TELLING_KEYS = new Set(
  [LOG_FIELDS.time, LOG_FIELDS.message, LOG_FIELDS.template, LOG_FIELDS.level].flat().map(fieldKey),
);
const hasLogField = (json: string): boolean =>
  json
    .matchAll(/"([^"\\]{1,40})"\s*:\s*[^[\s]/g)
    .some(([, key = '']) => TELLING_KEYS.has(fieldKey(key)));

/** With the year first and a zone. Without one, the time of the line before is the better guess. */
const LEADING_STAMP = String.raw`^\[?(\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z| UTC\b| ?[+-]\d\d:?\d\d\b))`;

/** Other lines are rows too, so that a crash among them is not lost. */
const LINES: Omit<BulkQuery, 'csv'> = {
  signal: 'logs',
  select: `
    SELECT place, false AS rejected, if(is_object, c0, NULL) AS fields, if(is_object, NULL, c0) AS message,
      ${unpackTime('packed').time_us} AS time_us
    FROM (
      SELECT *, CASE WHEN NOT is_object THEN parse_time(regexp_extract(c0, '${LEADING_STAMP}', 1), '') END AS packed
      FROM (SELECT *, CASE WHEN prefix(c0, '{') THEN true ELSE regexp_matches(c0, '^\\s*\\{') END AS is_object FROM cells)
    )
    WHERE CASE WHEN is_object THEN true ELSE regexp_matches(c0, '\\S') END`,
  rowsPerRecord: null,
  hasAttributes: true,
  hasBareFields: true,
};

function recogniseLines({ file, text, isWhole }: FileHead): Reading | null {
  const lines = text
    .split(/[\r\n]+/, SAMPLE_LINES)
    .map((line) => line.trim())
    .filter(Boolean);
  const isCut = (index: number): boolean => !isWhole && index === lines.length - 1;
  const objects = lines.filter(
    (line, index) => /^\{\s*"/.test(line) && (line.endsWith('}') || isCut(index)),
  );
  const isDocument = /^[[{]$|^\[\s*\{/.test(lines[0] ?? '');
  const startsAsJson = objects.length > 1 && objects[0] === lines[0];
  if (isDocument || objects.length === 0) return null;
  if (!startsAsJson && objects.length < MIN_JSON_SHARE * lines.length) return null;
  const isLog = objects.some(hasLogField);
  // With no usual field, one object is some program's settings, and a few among prose are notes.
  const isMeant = file.wasChosen || NAMED_AS_LOG.test(file.name);
  if (!isLog && (objects.length === 1 || !isMeant)) return null;
  return {
    confidence: isLog ? 'likely' : 'possible',
    signal: 'logs',
    columns: ['fields'],
    read: (into, file) => bulkLines(file, into, LINES),
  };
}

function isRecord(entry: unknown): boolean {
  const keys = Object.entries(membersOf(entry)).flatMap(([key, value]) => [
    key,
    ...Object.keys(membersOf(value)).map((inner) => `${key}.${inner}`),
  ]);
  const known = new Set(keys.map(fieldKey));
  const has = (names: readonly string[]): boolean =>
    names.some((name) => known.has(fieldKey(name)));
  return has(LOG_FIELDS.time) && has([...LOG_FIELDS.message, ...LOG_FIELDS.template]);
}

/** The same rows as one list, or indented one after another, as `jq` prints them. */
function recogniseObjects(head: FileHead): Reading | null {
  const documents = documentsInHead(head);
  const list = Array.isArray(documents[0]);
  const entries = list ? itemsOf(documents[0]) : documents;
  const records = entries.filter(isRecord);
  if (records.length === 0 || (records[0] !== entries[0] && records.length < entries.length / 2))
    return null;
  return {
    confidence: 'possible',
    signal: 'logs',
    read: (into, file) =>
      forEachJsonValue(
        file,
        [list ? '$.*' : '$'],
        (value, { line }) => into.log({ fields: JSON.stringify(value) }, line),
        into,
      ),
  };
}

/** Structured logs of any logger: pino, zap, logrus, ECS, Serilog and the like. */
export const jsonLines: Format = {
  name: 'json-logs',
  recognise: (head) => recogniseLines(head) ?? recogniseObjects(head),
};
