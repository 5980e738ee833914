/** Raise this whenever the tables, or what an import puts in them, change, and add a migration. */
export const STORE_VERSION = 4;
export const MIGRATABLE_VERSIONS = [3] as const;
/** No source has this key, so a source that turns up again is imported again. */
export const MIGRATED_KEY = 'migrated';

/**
 * The tables of a store. Times are Unix epoch, in the unit that ends the column's name. A `place`
 * numbers the records of the source in their order.
 *
 * There are no indexes. Each table is written in the order given below, and DuckDB skips the blocks
 * that a constant filter on that order rules out. A query still needs its own ORDER BY.
 * `logs`, `log_attributes` and `spans` may be views that add empty columns to a narrower table
 * (ingest/emptyColumns.ts).
 * A large store also has `whole_services` (queries/services/wholeRange.ts).
 * Some columns are left uncompressed, which is quicker to import and to search.
 */
export const SCHEMA = `
  -- One row, about the store itself.
  CREATE TABLE meta (version INTEGER, source_key VARCHAR, summary VARCHAR);

  -- Log messages, numbered from 0 in order of first appearance. Where they mostly repeat, each is
  -- here once. Search here, then filter logs by message_id.
  CREATE TABLE messages (
    message_id INTEGER,
    text VARCHAR USING COMPRESSION uncompressed,   -- without colour codes
    folded VARCHAR USING COMPRESSION uncompressed, -- foldCaseSql of text
    raw VARCHAR     -- as in the source; NULL when that equals text
  );

  -- In order of position: by time, with ties in the order of writeOrder.ts, else of the source.
  CREATE TABLE logs (
    position INTEGER, -- 0, 1, 2… without gaps: an offset or a row's context is a range of these
    time_ms BIGINT,   -- NULL for the rows of a file without times, which come last
    -- NULL when the source has none; repeats only on rows that differ otherwise
    log_id VARCHAR USING COMPRESSION uncompressed,
    pod VARCHAR,      -- the service's name, where nothing names a pod
    service VARCHAR,
    node VARCHAR,
    namespace VARCHAR,
    level VARCHAR,    -- trace, debug, info, warning, error or fatal; NULL when nothing names one
    message_id INTEGER,
    -- With span_id, the span that wrote the row; NULL unless the source says.
    trace_id VARCHAR USING COMPRESSION uncompressed,
    span_id VARCHAR USING COMPRESSION uncompressed,
    place BIGINT      -- its row in log_attributes; NULL when it has none
  );

  -- Apart from logs, so that sorting those does not move all this text. In runs of rising place.
  CREATE TABLE log_attributes (
    place BIGINT,
    fields VARCHAR USING COMPRESSION uncompressed, -- a structured line as it was written, in JSON
    attributes VARCHAR                             -- JSON
  );

  -- Every top-level key of those fields, perhaps several times. The first stores of this version
  -- lack the table.
  CREATE TABLE log_keys (
    key VARCHAR,
    may_repeat BOOLEAN -- it is in a line that has some key twice
  );

  -- Roughly in order of time: to find a trace quickly, take bounds for start_us from its row in
  -- traces. A span_id may repeat, and a parent may be absent. Join spans by spanLinks.ts.
  CREATE TABLE spans (
    trace_id VARCHAR,
    span_id VARCHAR USING COMPRESSION uncompressed,
    parent_id VARCHAR USING COMPRESSION uncompressed, -- NULL for a root
    start_us BIGINT,
    duration_us BIGINT,
    service VARCHAR,
    pod VARCHAR,       -- NULL when the source names only the service
    node VARCHAR,
    namespace VARCHAR,
    operation VARCHAR,
    kind VARCHAR,      -- a SpanKind, another word of the source's, or NULL
    status INTEGER,    -- 0 when there is none
    is_error BOOLEAN,
    is_shared BOOLEAN, -- true for the client and server halves of a call that have one id, else NULL
    -- JSON, in the shape of model.ts or of OTLP. For attributes, zstd is both quicker and smaller.
    attributes VARCHAR USING COMPRESSION zstd,
    resource VARCHAR,  -- or a resource_id, as text: read it with queries/resources.ts
    events VARCHAR,
    place BIGINT
  );

  -- The resources that spans name by number, as JSON.
  CREATE TABLE resources (resource_id INTEGER, attributes VARCHAR);

  -- One row per trace, in order of start_us, then trace_id.
  CREATE TABLE traces (
    trace_id VARCHAR USING COMPRESSION uncompressed,
    start_us BIGINT,      -- the earliest start of any span
    duration_us BIGINT,   -- from there to the latest end
    root_service VARCHAR, -- of the earliest span without a parent, else of the earliest span
    root_operation VARCHAR,
    span_count INTEGER,
    error_count INTEGER
  );

  -- Numbered from 0 in order of full_name, then owner. Those two are a series' key, unless its
  -- source dropped a label: the series that were told apart from such rows come last.
  CREATE TABLE series (
    series_id INTEGER,
    full_name VARCHAR,     -- as its source spells it: up{job="a"}, istio_requests_total.grpc.200.14
    owner VARCHAR,         -- likewise (frontend-0.source.frontend.cart), or else the pod
    name VARCHAR,
    labels VARCHAR,        -- JSON
    variant VARCHAR,       -- the labels that tell it from the pod's other series of that name, or ''
    type VARCHAR,          -- gauge, counter, histogram or rate
    is_counter BOOLEAN,    -- values are cumulative, and may reset
    unit VARCHAR,          -- NULL unless the source says
    family VARCHAR,        -- 'container', 'istio' or 'other'
    pod VARCHAR,           -- whatever reports the series
    service VARCHAR,       -- NULL when nothing names one
    node VARCHAR,
    namespace VARCHAR,
    -- The rest is NULL but for the calls that a service mesh counts.
    side VARCHAR,          -- 'source' or 'destination'; most calls are seen from both
    caller VARCHAR,        -- a service, or 'unknown'
    callee VARCHAR,
    response_code INTEGER, -- the HTTP status
    grpc_status INTEGER    -- NULL for plain HTTP
  );

  -- One row per (series_id, time_ms), in that order. Counters are raw, not rates.
  CREATE TABLE points (
    series_id INTEGER,
    time_ms BIGINT,
    value DOUBLE -- NULL for a blank, NaN or infinite value
  );

  -- Who calls whom, as a file or a system states it.
  CREATE TABLE calls (caller VARCHAR, callee VARCHAR);
`;
