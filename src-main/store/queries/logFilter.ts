import { Failure } from '@contract/failure';
import type { LogFilter } from '@contract/telemetry/logs';
import { z } from 'zod';
import { foldCaseSql } from '../messageText';
import { patternSql } from '../patterns';
import { hexLiteralSql } from '../query/binder';
import type { SqlValue, Store } from '../store';
import { seekSql } from '../wrappedMessages';
import { boundsOf, inRangeSql } from './logRange';
import { isFrameSql } from './logStacks';

/** Conditions on `logs`, in parts, since a facet leaves its own out. */
export interface FilterSql {
  /** Begins the query. Each distinct message is searched once. */
  withHits: string;
  scope: string;
  pod: string;
  level: string;
  params: Record<string, SqlValue>;
}

const allOf = (conditions: (string | false)[]): string =>
  conditions.filter(Boolean).join(' AND ') || 'true';

/** The part of a filter that is a condition on `messages`, or null where it has none. */
export async function messageFilterSql(
  store: Store,
  filter: LogFilter,
): Promise<{ sql: string; params: FilterSql['params'] } | null> {
  await checkRegexes(store, filter);
  const mined =
    filter.template !== undefined &&
    (await (await import('../templates/storeTemplates')).hasTemplateSql(store, filter.template));
  const finds = (text: string): string =>
    filter.regex
      ? `regexp_matches(text, ${hexLiteralSql(text)}, 'i')`
      : seekSql(text, (folded) => `contains(${folded}, ${foldCaseSql(hexLiteralSql(text))})`);
  const conditions = [
    filter.text !== '' && finds(filter.text),
    filter.exclude !== '' && `NOT ${finds(filter.exclude)}`,
    filter.foldsStacks === true && `NOT ${isFrameSql('text')}`,
    filter.pattern !== null && `${patternSql('text')} = ${hexLiteralSql(filter.pattern)}`,
    mined && mined.sql,
  ];
  if (!conditions.some(Boolean)) return null;
  const { message_id: bounds } = await boundsOf(store, filter.range);
  return { sql: allOf([bounds, ...conditions]), params: mined ? mined.params : {} };
}

export async function filterSql(store: Store, filter: LogFilter): Promise<FilterSql> {
  const { range, service, pods, levels } = filter;
  const onMessage = await messageFilterSql(store, filter);
  const query = filter.query
    ? await (await import('./queryFilter')).queryCondition(store, filter.query, range)
    : null;
  return {
    withHits: `WITH hits AS (SELECT message_id FROM messages WHERE ${onMessage?.sql ?? 'true'})`,
    scope: allOf([
      inRangeSql(store, range),
      service !== '' && 'service = $service',
      onMessage !== null && 'message_id IN (FROM hits)',
      query !== null && query.sql,
    ]),
    pod: allOf([pods.length > 0 && `list_contains($pods, coalesce(pod, ''))`]),
    level: allOf([levels.length > 0 && `list_contains($levels, coalesce(level, 'none'))`]),
    params: {
      service,
      pods,
      levels,
      ...onMessage?.params,
      ...query?.params,
    },
  };
}

/** The engine itself judges an expression, since its dialect is not JavaScript's. */
export async function checkRegexes(store: Store, filter: LogFilter): Promise<void> {
  if (!filter.regex) return;
  for (const field of ['text', 'exclude'] as const) {
    try {
      await store.one(`SELECT regexp_matches('', ?, 'i')`, [filter[field]], z.unknown());
    } catch (error) {
      const reason = /Invalid Input Error: (.*)/.exec(String(error))?.[1];
      throw reason === undefined ? error : new Failure('invalid-regex', { reason, field });
    }
  }
}
