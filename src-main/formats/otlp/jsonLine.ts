import { z } from 'zod';
import { LIMITS } from '../../store/limits';
import type { Signal } from '../../store/model';
import { listSchema } from '../../store/jsonShapes';
import { parseDocuments, parsePlainJson } from '../text/jsonValues';
import { resourceListsOf, signalOfJsonStart } from './messages';
import { outlineOf } from './outline';
import type { OtlpReader } from './reader';
import { readShape } from './shapes';

const resourceList = listSchema(z.unknown());

/** The slower parser takes what Python writes, too. */
function parse(text: string): unknown[] | null {
  const plain = parsePlainJson(text);
  return plain === undefined ? parseDocuments(text) : [plain];
}

/** Reads one message. A broken one that does not tell its signal is counted under `usual`. */
export function readJsonLine(reader: OtlpReader, json: Buffer, line: number, usual: Signal): void {
  if (reader.spans.addLine(json, line)) return;
  const { into } = reader;
  const text = json.toString().trim();
  // An export without rows is written as an empty object.
  if (text === '' || text === '{}') return;
  const signal = signalOfJsonStart(text) ?? usual;
  if (outlineOf(json, 0, 0).isTooDeep) {
    into.reject(signal, { code: 'deep-json-line', line, params: { limit: LIMITS.jsonDepth } });
    return;
  }
  const documents = parse(text);
  const lists = (documents ?? []).flatMap(resourceListsOf);
  if (lists.length === 0) {
    into.reject(signal, { code: documents ? 'not-otlp' : 'broken-json-line', line });
  }
  for (const list of lists) {
    const place = { into, signal: list.signal, line, name: list.path };
    for (const resource of readShape(resourceList, list.value, place) ?? []) {
      reader.resource(list.signal, resource, line);
    }
  }
}
