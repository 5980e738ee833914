import { LRUCache } from 'lru-cache';
import { quotedCell } from '../../store/ingest/rowRecords';
import { MIB } from '../../store/limits';
import { originOf } from '../../store/origin';
import type { BulkWriter, RowSink } from '../../store/rowSink';
import { membersOf } from '../../store/jsonShapes';
import { parseDocuments } from '../text/jsonValues';
import { splitResourceSpans } from './outline';
import { readShape } from './shapes';
import { withWholeCharacters } from '../../store/surrogates';
import { DELIMITER, SPAN_QUERY } from './spanQuery';
import { reporterSchema } from './values';

/** DuckDB holds a record several times over while it reads it. */
const MAX_SPANS_IN_RECORD = 256;
const LF = 0x0a;

const toJson = (value: unknown): string => withWholeCharacters(JSON.stringify(value));

/** A record up to the value of `scopeSpans`. `resource` has been checked. */
function recordStart(resource: unknown, into: RowSink): Buffer {
  const { service, pod, node, namespace } = originOf(reporterSchema.parse({ resource }).resource);
  const { attributes } = membersOf(resource);
  const cells = [service, pod, node, namespace].map(quotedCell);
  const shared = attributes ? into.shareResource(toJson(attributes)) : '';
  return Buffer.from([...cells, shared, '{"scopeSpans":'].join(DELIMITER));
}

/** Gathers the records that SPAN_QUERY reads. */
export class SpanWriter {
  private writer?: BulkWriter;
  private text = Buffer.alloc(0);
  private length = 0;
  /** By the resource's JSON. A process repeats that in each message, where it may be half the text. */
  private readonly starts = new LRUCache<string, Buffer>({
    maxSize: 8 * MIB,
    sizeCalculation: (_, json) => json.length,
  });

  constructor(private readonly into: RowSink) {}

  /** Takes a usual message of spans without parsing them, and tells whether the line is one. */
  addLine(json: Buffer, line: number): boolean {
    const parts = splitResourceSpans(json)?.map(({ resource, scopes }) => ({
      start: this.startOf(resource),
      scopes,
    }));
    if (!parts?.every(({ start }) => start)) return false;
    for (const { start, scopes } of parts) if (start) this.add(start, scopes, line);
    return true;
  }

  addSpans(resource: unknown, scope: unknown, spans: unknown[], line: number): void {
    const place = { into: this.into, signal: 'spans' as const, line };
    if (spans.length === 0 || !readShape(reporterSchema, { resource }, place, spans.length)) return;
    const start = recordStart(resource, this.into);
    for (let from = 0; from < spans.length; from += MAX_SPANS_IN_RECORD) {
      const scopes = [{ scope, spans: spans.slice(from, from + MAX_SPANS_IN_RECORD) }];
      this.add(start, Buffer.from(`${toJson(scopes)}}`), line);
    }
  }

  async flush(): Promise<void> {
    const text = this.text.subarray(0, this.length);
    this.length = 0;
    if (text.length > 0) await this.writer?.write(text);
  }

  /** Undefined for a resource that is broken, which the slower way then reports. */
  private startOf(resource: Buffer): Buffer | undefined {
    const key = resource.toString('latin1');
    const start = this.starts.get(key);
    if (start) return start;
    const [parsed, ...others] = parseDocuments(resource.toString()) ?? [];
    if (!parsed || others.length > 0 || !reporterSchema.safeParse({ resource: parsed }).success)
      return undefined;
    const made = recordStart(parsed, this.into);
    this.starts.set(key, made);
    return made;
  }

  private add(start: Buffer, scopes: Buffer, line: number): void {
    this.writer ??= this.into.bulk(SPAN_QUERY);
    this.writer.lines.add(line);
    const end = this.length + start.length + scopes.length + 1;
    if (end > this.text.length) this.text = Buffer.concat([this.text], 2 * end);
    this.text.set(start, this.length);
    this.text.set(scopes, this.length + start.length);
    this.text[end - 1] = LF;
    this.length = end;
  }
}
