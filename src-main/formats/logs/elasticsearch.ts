import type { Attributes, LogRow, Time } from '../../store/model';
import { parseTime } from '../../store/times';
import { answerFormat, type AnswerOutput, type AnswerReader } from '../text/answerFormat';
import {
  hasOnly,
  isList,
  isObject,
  itemsOf,
  membersOf,
  textOf,
  valuesAt,
  type JsonObject,
} from '../../store/jsonShapes';
import type { JsonPlace } from '../text/jsonValues';
import { withIds } from './idsInText';

/** The members of a hit that do not start with `_`. */
const HIT_MEMBERS = [
  'fields',
  'sort',
  'highlight',
  'inner_hits',
  'matched_queries',
  'ignored_field_values',
  'found',
];

const isHit = (hit: unknown): boolean =>
  isObject(hit) &&
  (isObject(hit._source) || ('_index' in hit && '_id' in hit)) &&
  Object.keys(hit).every((name) => name.startsWith('_') || HIT_MEMBERS.includes(name));

/** `fields` gives each value as a list, and a text once more as its `.keyword`. */
function unwrapFields(fields: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(fields)
      .filter(([name]) => !(name.endsWith('.keyword') && name.replace(/\.keyword$/, '') in fields))
      .map(([name, value]) => [name, isList(value) && value.length === 1 ? value[0] : value]),
  );
}

/** `fields` has a time as the index understood it, which settles a zone that the source lacks. */
function indexedTime(source: JsonObject, fields: JsonObject): Time | undefined {
  const name = '@timestamp' in source ? '@timestamp' : 'timestamp';
  if (!(name in fields)) return undefined;
  return [source[name], fields[name]]
    .map((time) => parseTime(textOf(time)) ?? undefined)
    .find((time) => typeof time === 'number');
}

const TRACE_KEY = /(?:trace[_.-]?id|"trace|"@tr)":/i;

/** A shipper that does not parse a line leaves its ids in the text. */
function idsInMessage(source: JsonObject): Pick<LogRow, 'traceId' | 'spanId'> {
  const { ['message' in source ? 'message' : 'log']: line, ...others } = source;
  if (typeof line !== 'string') return {};
  const { traceId, spanId } = withIds({ body: line });
  return traceId === undefined || TRACE_KEY.test(JSON.stringify(others)) ? {} : { traceId, spanId };
}

function toRow(hit: JsonObject): LogRow {
  const fields = unwrapFields(membersOf(hit.fields));
  const source = isObject(hit._source) ? hit._source : fields;
  const computed = Object.entries(fields).filter(
    ([name]) => !(name in source) && valuesAt(source, `.${name}`).length === 0,
  );
  const attributes: Attributes = Object.fromEntries(computed);
  if ('_index' in hit) attributes._index = hit._index;
  return {
    ...idsInMessage(source),
    id: '_id' in hit ? textOf(hit._id) : undefined,
    time: indexedTime(source, fields),
    fields: JSON.stringify(source),
    attributes,
  };
}

function describeError(error: unknown): string {
  const { type, reason } = membersOf(itemsOf(membersOf(error).root_cause)[0] ?? error);
  return reason ? `${textOf(type ?? 'error')}: ${textOf(reason)}` : textOf(error);
}

/** What the pages of one search hold and say that it matched. */
interface Search {
  count: number;
  total: number;
  hasMore: boolean;
}

function open(output: AnswerOutput): AnswerReader {
  const { into } = output;
  const searches = new Map<unknown, Search>();
  function searchAt({ keys }: JsonPlace): Search {
    const id = keys[0] === 'responses' ? keys[1] : null;
    const search = searches.get(id) ?? { count: 0, total: 0, hasMore: false };
    searches.set(id, search);
    return search;
  }
  return {
    item(hit, place) {
      searchAt(place).count++;
      if (isObject(hit) && (isObject(hit._source) || isObject(hit.fields))) {
        into.log(toRow(hit), place.line);
      } else output.reject(place, ['_source']);
    },
    note(path, value, place) {
      const { line } = place;
      if (!value) return;
      if (path.endsWith('.total')) {
        const { value: total = value, relation } = membersOf(value);
        const search = searchAt(place);
        if (typeof total === 'number') search.total = Math.max(search.total, total);
        search.hasMore ||= relation === 'gte';
      } else if (path === '.error') output.error(describeError(value), line);
      else if (path === '._shards') {
        const { failed, total, failures } = membersOf(value);
        if (!failed) return;
        into.report({
          code: 'failed-shards',
          line,
          params: { count: textOf(failed), total: textOf(total) },
        });
        const { reason } = membersOf(itemsOf(failures)[0]);
        if (reason) output.error(describeError(reason), line);
      } else into.report({ code: 'answer-partial', line });
    },
    end() {
      for (const { count, total, hasMore } of searches.values()) {
        if (count < total + Number(hasMore)) {
          into.report({
            code: 'more-hits',
            params: { count, total: hasMore ? `${total}+` : total },
          });
        }
      }
    },
  };
}

/** The hits of a search in Elasticsearch or OpenSearch. */
export const elasticsearch = answerFormat({
  name: 'elasticsearch',
  signal: 'logs',
  batchPaths: ['.responses.*'],
  itemPaths: ['.hits.hits.*', '.hits.*'],
  notePaths: ['.hits.total', '.total', '.timed_out', '.terminated_early', '._shards', '.error'],
  isItem: isHit,
  isAnswer: (answer) =>
    'successful' in membersOf(answer._shards) ||
    isList(membersOf(answer.hits).hits) ||
    (isList(membersOf(answer.error).root_cause) && hasOnly(answer, ['error', 'status'])),
  open,
});
