// PromQL's series selectors. Every value goes in through a quote.
import { quoted } from '../queryText';

/** Matchers that must all hold, each as PromQL. */
export type Selector = string[];

/** A label that matches a regular expression. */
export interface Condition {
  label: string;
  pattern: string;
}

export const ANY_NAME = '__name__=~".+"';

export const labelName = (label: string): string =>
  /^[A-Za-z_]\w*$/.test(label) ? label : quoted(label);

export const matcher = (label: string, operator: '=' | '=~' | '!~', value: string): string =>
  labelName(label) + operator + quoted(value);

export const toPromql = (selector: Selector): string => `{${selector.join(',')}}`;

/** For a selector that the target's schema has accepted. */
export function fromPromql(text: string): Selector {
  const [, name = '', matchers = ''] = /^([^{]*)(?:\{(.*)\})?$/s.exec(text.trim()) ?? [];
  return [
    name.trim() && matcher('__name__', '=', name.trim()),
    matchers.trim().replace(/,$/, ''),
  ].filter(Boolean);
}

/** A selector for each condition, which leaves out what those before it select. */
export const disjoint = (conditions: Condition[]): Selector[] =>
  conditions.map((own, at) => [
    matcher(own.label, '=~', own.pattern),
    ...conditions.slice(0, at).map(({ label, pattern }) => matcher(label, '!~', pattern)),
  ]);
