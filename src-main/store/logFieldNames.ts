// The names under which loggers write the usual fields of a structured line.
import { LEVEL_FIELDS } from './levels';
import { ORIGIN_FIELDS } from './origin';

/** The usual names, the most telling first. A dot may also stand for nesting. */
// prettier-ignore
export const LOG_FIELDS = {
  time: [
    '@timestamp', 'timestamp', 'time', 'ts', '@t', 't.$date', 't', 'datetime', 'asctime',
    'time_iso8601', 'time_local', 'timeMillis', 'timeUnixNano', 'instant.epochSecond', 'eventTime',
    '__REALTIME_TIMESTAMP', 'start_time', 'date', 'record.time.timestamp', 'created',
  ],
  message: [
    'message', 'msg', '@m', '@message', 'RenderedMessage', 'short_message', 'textPayload',
    'jsonPayload.message', 'jsonPayload.msg', 'fields.message', 'record.message', 'log', 'body',
    'text', 'event', 'm',
  ],
  template: ['@mt', 'MessageTemplate'],
  level: LEVEL_FIELDS,
  traceId: ['trace_id', 'trace.id', '@tr', 'otelTraceID', 'X-B3-TraceId', 'dd.trace_id', 'mdc.traceId'],
  // These give an id only if they match `TRACE_PATH`, since `trace` often holds a stack trace.
  tracePath: ['logging.googleapis.com/trace', 'trace'],
  spanId: [
    'span_id', 'span.id', '@sp', 'otelSpanID', 'X-B3-SpanId', 'dd.span_id', 'mdc.spanId',
    'logging.googleapis.com/spanId',
  ],
  ...ORIGIN_FIELDS,
  // Pino and Bunyan name the program so, and give its process id.
  program: ['name'],
  processId: ['pid'],
  status: ['status'],
  // A time in two parts: the day beside a clock, and Log4j's seconds beside their fraction.
  day: ['date'],
  second: ['instant.epochSecond'],
  nanos: ['instant.nanoOfSecond'],
  serilogTime: ['@t'],
  // `s` is a level only in MongoDB's lines, where debug is D1 to D5.
  mongoTime: ['t.$date'],
  mongoLevel: ['s'],
};

const alsoInAttributes = (...names: string[]): string[] =>
  names.flatMap((name) => [name, `attributes.${name}`]);

/** A line with both is a record of an access log. OpenTelemetry's and ECS's names come first. */
// prettier-ignore
export const ACCESS_FIELDS = {
  httpStatus: [
    ...alsoInAttributes('http.response.status_code', 'http.status_code'), 'httpRequest.status',
    'DownstreamStatus', 'response_code', 'response_status', 'http_status', 'status_code',
    'res.statusCode', 'response.status', 'status',
  ],
  httpRequest: [
    ...alsoInAttributes('http.request.method', 'http.method', 'url.path', 'url.full', 'http.target', 'http.url'),
    'url.original', 'httpRequest.requestMethod', 'request', 'request_method', 'request_uri',
    'request_path', 'http_method', 'method', 'path', 'uri', 'url', 'req.method', 'request.method',
  ],
};
export const SERVER_ERROR = String.raw`5\d\d`;
/** How a value of `httpRequest` starts. A payment's `method` is `card`. */
export const HTTP_REQUEST =
  '^(?:(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|CONNECT|TRACE)(?: |$)|/|https?://)';

/** journalctl writes this field as a list of bytes if it has colour codes or is no UTF-8. */
export const JOURNAL_MESSAGE = 'MESSAGE';

/** What Google Cloud may write before a trace id. */
export const TRACE_FOLDER = '^projects/[^/]+/traces/';
export const TRACE_PATH = `(?:${TRACE_FOLDER}|^)([0-9a-fA-F]{32})$`;

/** The roles for which Kibana and web servers write `-` where they have no value. */
export const DASH_MEANS_NONE = new Set(['traceId', 'spanId', ...Object.keys(ORIGIN_FIELDS)]);
export const unlessDashSql = (value: string): string => `nullif(${value}, '-')`;

const KEY_GAPS = /[\s_-]/g;

/** `traceId`, `TraceID` and `trace_id` are one name. */
export const fieldKey = (name: string): string => name.toLowerCase().replace(KEY_GAPS, '');
export const fieldKeySql = (name: string): string =>
  `regexp_replace(lower(${name}), '${KEY_GAPS.source}', '', 'g')`;
