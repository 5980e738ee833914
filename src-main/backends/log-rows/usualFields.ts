// What store/ingest/logFields.ts finds in SQL, for a live row that is filtered or shown before it
// reaches a store. Both read the same lists of names.
import {
  DASH_MEANS_NONE,
  fieldKey,
  JOURNAL_MESSAGE,
  LOG_FIELDS,
  TRACE_PATH,
} from '../../store/logFieldNames';
import { isObject, type JsonObject } from '../../store/jsonShapes';
import { STATUS_LEVEL } from '../../store/levels';
import type { LogRow } from '../../store/model';

const ROLES = [
  'message',
  'template',
  'level',
  'traceId',
  'tracePath',
  'spanId',
  'service',
  'pod',
  'node',
  'namespace',
  'program',
  'processId',
  'status',
] as const;
type Role = (typeof ROLES)[number];
export type FieldNames = Record<Role, readonly string[]>;

export const USUAL_NAMES: FieldNames = LOG_FIELDS;

/** Some programs make up keys without end. */
const MAX_KNOWN_KEYS = 10_000;
const IS_LEVEL = new RegExp(`^(?:${STATUS_LEVEL})$`, 'i');
const ID_IN_PATH = new RegExp(TRACE_PATH);
const TEMPLATE_HOLE = /\{[@$]?(\w+)[^{}]*\}/g;

/** The value under a dotted name, whichever of its dots stand for nesting. */
export function valueAt(value: unknown, name: string): unknown {
  if (!isObject(value)) return undefined;
  if (Object.hasOwn(value, name)) return value[name];
  for (let dot = name.indexOf('.'); dot > 0; dot = name.indexOf('.', dot + 1)) {
    const found = valueAt(value[name.slice(0, dot)], name.slice(dot + 1));
    if (found !== undefined) return found;
  }
  return undefined;
}

function scalarText(value: unknown): string | undefined {
  if (typeof value === 'string') return value || undefined;
  if (typeof value === 'number') return String(value);
  // Some shippers put every value in a list.
  if (Array.isArray(value)) return value.length === 1 ? scalarText(value[0]) : undefined;
  return JSON.isRawJSON(value) ? value.rawJSON : undefined;
}

const isByte = (value: unknown): value is number =>
  typeof value === 'number' && value === (value & 0xff);

const decoded = (value: unknown): unknown =>
  Array.isArray(value) && value.every(isByte) ? Buffer.from(value).toString() : value;

/** OpenTelemetry's loggers write zeros outside a span. */
const statedId = (id: string | undefined): string | undefined =>
  id?.startsWith('0') && /^0+$/.test(id) ? undefined : id;

function withoutLineEnd(message: string): string {
  let end = message.length;
  if (message.endsWith('\n')) while (/[\r\n]/.test(message.charAt(end - 1))) end--;
  return message.slice(0, end);
}

const filled = (template: string, line: JsonObject): string =>
  template.replace(
    TEMPLATE_HOLE,
    (hole, name: string) => scalarText(line[name] ?? valueAt(line.Properties, name)) ?? hole,
  );

interface Place {
  role: Role;
  rank: number;
  /** The rest of the name, below a top-level key. */
  inner: string;
}

function placesByKey(names: FieldNames): Map<string, Place[]> {
  const places = ROLES.flatMap((role) =>
    names[role].flatMap((name, rank) =>
      name.split('.').map((_, last, parts) => ({
        key: fieldKey(parts.slice(0, last + 1).join('.')),
        role,
        rank,
        inner: parts.slice(last + 1).join('.'),
      })),
    ),
  );
  return Map.groupBy(places, ({ key }) => key);
}

/** Gives a function that tells what a structured line states. The first name with a value counts. */
export function fieldReader(names: FieldNames): (line: JsonObject) => LogRow {
  const places = placesByKey(names);
  const known = new Map<string, Place[]>();
  function placesOf(key: string): Place[] {
    let own = known.get(key);
    if (!own) {
      if (known.size >= MAX_KNOWN_KEYS) known.clear();
      known.set(key, (own = places.get(fieldKey(key)) ?? []));
    }
    return own;
  }

  return (line) => {
    const found: Partial<Record<Role, string>> = {};
    const ranks: Partial<Record<Role, number>> = {};
    for (const key of Object.keys(line)) {
      for (const { role, rank, inner } of placesOf(key)) {
        if (rank >= (ranks[role] ?? Infinity)) continue;
        const value = key === JOURNAL_MESSAGE ? decoded(line[key]) : line[key];
        const text = scalarText(inner ? valueAt(value, inner) : value);
        if (text === undefined || (text === '-' && DASH_MEANS_NONE.has(role))) continue;
        found[role] = text;
        ranks[role] = rank;
      }
    }
    const { message, template, node, tracePath } = found;
    return {
      body: message ? withoutLineEnd(message) : template && filled(template, line),
      level: found.level ?? IS_LEVEL.exec(found.status ?? '')?.[0],
      traceId: statedId(found.traceId) ?? statedId(tracePath && ID_IN_PATH.exec(tracePath)?.[1]),
      spanId: statedId(found.spanId),
      service: found.service ?? (found.processId && node && found.program),
      pod: found.pod,
      node,
      namespace: found.namespace,
    };
  };
}
