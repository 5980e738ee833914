// Users' text goes into LogQL only through here.
import type { LogFilter } from '../backend';
import { quoted, oneOf } from '../queryText';

/** The labels by which a filter is sent, where the streams have such. */
export interface OriginLabels {
  service?: string;
  pod?: string;
}

/** A stream without the label may still state it in its lines, so it passes. */
const matcher = (label: string, values: string[]): string =>
  `${label}=~${quoted(oneOf(['', ...values]))}`;

/** Anything but letters and digits may be escaped or coloured in the stored line. */
const longestWord = (text: string): string | undefined =>
  text.match(/[a-z\d]+/gi)?.sort((a, b) => b.length - a.length)[0];

/** A query for at least the lines of `selector` that pass the filter. */
export function narrowed(selector: string, labels: OriginLabels, filter: LogFilter): string {
  const { services, pods, text = '' } = filter;
  const matchers = [
    services && labels.service ? matcher(labels.service, [...services, 'unknown_service']) : [],
    pods && labels.pod ? matcher(labels.pod, pods) : [],
  ].flat();
  const word = longestWord(text);
  const streams = `{${[...matchers, selector.slice(1)].join(', ')}`;
  return word === undefined ? streams : `${streams} |~ ${quoted(`(?i)${word}`)}`;
}

/** The part of a query in braces, without its pipeline. */
export const streamSelectorOf = (logql: string): string =>
  /^\{(?:"(?:[^"\\]|\\.)*"|`[^`]*`|[^"`}])*\}/.exec(logql)?.[0] ?? logql;
