// What a line holds once its time, prefix or wrapper has been taken off.
import type { LogRow } from '../../store/model';
import { parseAccessLine } from './accessLog';
import { parseKlog } from './klog';
import { parseLogfmt } from './logfmt';

/** The store parses it, and keeps it as text if it is no JSON after all. */
export const parseJsonLine = (line: string): LogRow | null =>
  /^\{\s*"/.test(line) && line.trimEnd().endsWith('}') ? { fields: line } : null;

/** Completes the row of a wrapper with the line inside it. The wrapper's time and origin win. */
export function withContent(wrapper: LogRow, line: string): LogRow {
  const content =
    parseJsonLine(line) ?? parseKlog(line) ?? parseLogfmt(line) ?? parseAccessLine(line);
  wrapper.body = content ? content.body : line;
  if (!content) return wrapper;
  wrapper.time ??= content.time;
  wrapper.level = content.level ?? wrapper.level;
  wrapper.fields = content.fields;
  if (content.attributes) wrapper.attributes = { ...content.attributes, ...wrapper.attributes };
  return wrapper;
}
