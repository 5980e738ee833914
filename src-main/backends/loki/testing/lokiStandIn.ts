// Loki's query API as its documentation describes it, with its limits and their messages.
import { reply } from '../../http/testing/servers';

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"`;
const MATCHER = new RegExp(String.raw`^\s*(\w+)\s*(=~|!~|!=|=)\s*(${STRING})\s*`);
const LINE_FILTER = new RegExp(String.raw`^(\|=|\|~|!=|!~)\s*(${STRING})\s*`);
const HOUR = 3_600_000_000_000n;

const toRegExp = (pattern) =>
  pattern.startsWith('(?i)') ? new RegExp(pattern.slice(4), 'i') : new RegExp(pattern, 's');

/** Gives the tests of a stream's labels and of an entry. Throws for anything else in the query. */
function parseQuery(logql) {
  let rest = logql.trim();
  const take = (pattern) => {
    const match = pattern.exec(rest);
    if (match) rest = rest.slice(match[0].length);
    return match;
  };
  const fail = () => {
    throw new Error(`parse error: syntax error at ${rest}`);
  };
  const matcher = () => {
    const [, name, operator, literal] = take(MATCHER) ?? fail();
    const value = JSON.parse(literal);
    const pattern = operator.endsWith('~') && toRegExp(`^(?:${value})$`);
    const matches = (own = '') => (pattern ? pattern.test(own) : own === value);
    return (labels) => matches(labels[name]) !== operator.startsWith('!');
  };

  if (!take(/^\{/)) fail();
  const matchers = [matcher()];
  while (take(/^,/)) matchers.push(matcher());
  if (!take(/^\}\s*/)) fail();
  if (matchers.every((matches) => matches({}))) {
    throw new Error('queries require at least one matcher that does not match the empty value');
  }
  const stages = [];
  while (rest) {
    const [, operator, literal] = take(LINE_FILTER) ?? [];
    if (operator) {
      const value = JSON.parse(literal);
      const pattern = operator.endsWith('~') && toRegExp(value);
      const has = (line) => (pattern ? pattern.test(line) : line.includes(value));
      stages.push(({ line }) => has(line) !== operator.startsWith('!'));
    } else {
      const matches = take(/^\|/) ? matcher() : fail();
      stages.push(({ labels, metadata }) => matches({ ...labels, ...metadata }));
    }
  }
  return {
    hasPipeline: stages.length > 0,
    passes: (entry) =>
      matchers.every((matches) => matches(entry.labels)) && stages.every((stage) => stage(entry)),
  };
}

const nanosOf = (text) => BigInt(text) * (text.length <= 10 ? 1_000_000_000n : 1n);
const distinct = (values) =>
  [...new Set(values.map((one) => JSON.stringify(one)))].map((one) => JSON.parse(one));

/** A handler for `serve`. An entry is `{ nanos, labels, line, metadata? }`. */
export function lokiStandIn(
  entries,
  { maxEntries = 5000, maxLength = 721n * HOUR, tenant, warnings } = {},
) {
  const sorted = entries.toSorted((a, b) => Number(a.nanos - b.nanos));
  function between(start, end, logql) {
    if (end < start) throw new Error('end timestamp must not be before start time');
    if (end - start > maxLength) {
      throw new Error(
        `the query time range exceeds the limit (query length: ${end - start}ns, limit: ${maxLength}ns)`,
      );
    }
    const passes = logql ? parseQuery(logql).passes : () => true;
    return sorted.filter((entry) => entry.nanos >= start && entry.nanos < end && passes(entry));
  }
  const inRange = ({ start, end }, logql) => between(nanosOf(start), nanosOf(end), logql);

  const routes = {
    query_range(params) {
      const limit = Number(params.limit ?? Math.min(100, maxEntries));
      if (limit > maxEntries) {
        throw new Error(
          `max entries limit per query exceeded, limit > max_entries_limit_per_query (${limit} > ${maxEntries})`,
        );
      }
      const found = inRange(params, params.query);
      if (params.direction !== 'forward') found.reverse();
      const streams = Map.groupBy(found.slice(0, limit), ({ labels, metadata }) =>
        JSON.stringify({ ...labels, ...metadata }),
      );
      const result = [...streams.keys()].sort().map((key) => ({
        stream: JSON.parse(key),
        values: streams.get(key).map(({ nanos, line }) => [String(nanos), line]),
      }));
      return { resultType: 'streams', result };
    },
    query({ query, time }) {
      const [, logql, length] = /^sum\(count_over_time\((.*)\[(\d+)ms\]\)\)$/s.exec(query);
      const end = nanosOf(time) + 1n;
      const count = between(end - BigInt(length) * 1_000_000n, end, logql).length;
      const result = count > 0 ? [{ metric: {}, value: [Number(time) / 1e9, String(count)] }] : [];
      return { resultType: 'vector', result };
    },
    labels(params) {
      const names = distinct(inRange(params).flatMap(({ labels }) => Object.keys(labels)));
      return names.length > 0 ? names.sort() : undefined;
    },
    series(params, search) {
      const selectors = search.getAll('match[]');
      if (selectors.some((selector) => parseQuery(selector).hasPipeline))
        throw new Error('only label matchers are supported');
      const found = selectors.flatMap((selector) => inRange(params, selector));
      return distinct(found.map(({ labels }) => labels));
    },
  };

  return ({ url, headers }) => {
    const route = routes[url.pathname.replace('/loki/api/v1/', '')];
    if (!route) return reply(404, '404 page not found');
    if (tenant && !headers['x-scope-orgid']) return reply(401, 'no org id\n');
    if (tenant && headers['x-scope-orgid'] !== tenant) return { status: 'success' };
    try {
      return {
        status: 'success',
        warnings,
        data: route(Object.fromEntries(url.searchParams), url.searchParams),
      };
    } catch (error) {
      return reply(400, error.message);
    }
  };
}
