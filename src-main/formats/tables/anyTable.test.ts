import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { questionIn } from '../../library/questions';
import { logCsv, T0 } from '../../library/testing/exports';
import { fileOf, importFile, rowsOf } from '../../library/testing/results';
import { storeOf, storeOfPaths, testLibrary } from '../../library/testing/stores';
import { Database } from '../../store/database';
import { topology } from '../../store/queries/topology';
import { scratchFolder } from '../../testing/files';
import { parseSelector } from '../metrics/selector';
import { wholeRows } from '../../store/queries/logRows';

const MS = T0 * 1000;
const ISO = '2025-03-01T10:00:00Z';

describe('logs', () => {
  test('other titles, with the rest as fields and repeats kept', async () => {
    const row = `${ISO}\tWARN\tcart\t"slow, again"\t7\n`;
    const store = await storeOf({
      files: { 'a.tsv': `Incident 12\n\nTimestamp\tSeverity\tApp\tMsg\tuser id\n${row}${row}` },
    });
    expect(
      await rowsOf(
        store,
        'FROM logs JOIN messages USING (message_id) JOIN log_attributes USING (place)',
      ),
    ).toMatchObject(
      Array(2).fill({
        time_ms: MS,
        level: 'warning',
        service: 'cart',
        text: 'slow, again',
        fields: '{"user id":"7"}',
      }),
    );
    expect(store.summary).toMatchObject({ format: 'csv', problems: [], assumptions: [] });
  });

  test('names in a second pair of quotes lose them, and a message keeps its own', async () => {
    const { logs } = await importFile(
      `Date,Host,Service,Level,Message\n${ISO},"""node-a""","""cart""","""warn""","""up"""\n`,
    );
    expect(logs).toMatchObject([
      { node: 'node-a', service: 'cart', level: 'warning', text: '"up"' },
    ]);
  });

  test('a date and a clock in two columns, with the zone assumed', async () => {
    const { logs, summary } = await importFile(
      'Date,Time,Level,Content\n2025-03-01,"10:00:00,250",INFO,up\n',
    );
    expect(logs).toMatchObject([{ time_ms: MS + 250, text: 'up' }]);
    expect(summary.assumptions).toEqual([{ file: 'data.csv', zone: 'UTC', year: null }]);
  });

  test('unknown titles are told by what the columns hold', async () => {
    const { logs } = await importFile(`wann;was\n01.03.2025 10:00:00;die Platte ist voll\n`);
    expect(logs).toMatchObject([{ time_ms: MS, text: 'die Platte ist voll' }]);
  });

  test('ids inside a message are found as they are in the hits of a search', async () => {
    const [trace, span] = ['a1'.repeat(16), 'b2'.repeat(8)];
    const cases = [
      ['{"msg":"paid","trace_id":"abc1","span_id":"d2"}', 'abc1', 'd2'],
      ['{"parentSpanId": "p1", "TraceId": "4bf9", "SpanId": "abcdefab"}', '4bf9', 'abcdefab'],
      ["paid trace.id='e-7' parent_span_id=p1", 'e-7', null],
      ['queued parent_trace_id=a1 trace_id=b2', 'b2', null],
      ['queued parentTraceId=a1', null, null],
      ['{"trace_id":"0000","span_id":"d2"}', null, null],
      ['{"trace_id":null}', null, null],
      ['no trace id: here', null, null],
      [`2025-03-01 10:00:00.000  INFO [cart,${trace},${span}] 1 --- [main] up`, trace, span],
      [`INFO 1 --- [main] [${trace}-${span}] retry of trace_id=abc1`, trace, span],
      [`INFO 1 --- [main] [${'0'.repeat(32)}-${'0'.repeat(16)}] up`, null, null],
    ];
    const sources = cases.map(([message]) => ({ '@timestamp': ISO, message }));
    const hits = sources.map((_source, _id) => ({ _index: 'logs', _id, _source }));
    for (const [content, name] of [
      [stringify(sources, { header: true }), 'search.csv'],
      [JSON.stringify({ hits: { hits } }), 'search.json'],
    ]) {
      const { logs } = await importFile(content, name);
      expect(logs.map(({ text, trace_id, span_id }) => [text, trace_id, span_id])).toEqual(cases);
    }
  });

  test('a column of ids counts before the message, and a dash is an empty cell', async () => {
    const time = 'Mar 1, 2025 @ 10:00:00.000';
    const { logs } = await importFile(
      stringify([
        ['@timestamp', 'service.name', 'trace.id', 'span.id', 'message'],
        [time, 'cart', 'own1', '-', 'retry of trace_id=abc1 span_id=d1'],
        [time, '-', '-', '-', '{"trace_id":"abc2","span_id":"d2"}'],
        [time, '-', '-', '-', 'up'],
      ]),
      'shop.csv',
    );
    expect(logs).toMatchObject([
      { service: 'cart', trace_id: 'own1', span_id: null },
      { service: 'shop', trace_id: 'abc2', span_id: 'd2' },
      { service: 'shop', trace_id: null, span_id: null },
    ]);
  });

  test.each([
    ['projects/shop/traces/4bf9', '4bf9'],
    ['4bf9', '4bf9'],
    ['Error: lost at main.js', null],
  ])('%s in the column `trace` gives the id %s', async (trace, id) => {
    const { logs } = await importFile(`time,message,trace\n${ISO},paid,${trace}\n`);
    expect(logs).toMatchObject([{ text: 'paid', trace_id: id }]);
  });

  test("Grafana's downloads give their labels and exact times, as CSV and as JSON", async () => {
    const entries = [
      { service_name: 'shop', pod: 'cart-0', namespace: 'prod', level: 'warn' },
      { service_name: 'unknown_service', pod: 'pay-0', detected_level: 'unknown' },
    ].map((fields, at) => ({ line: 'INFO paid', timestamp: `${MS + 7 + at}000001`, fields }));
    const rows = entries.map(({ line, timestamp, fields }, id) => ({
      labels: JSON.stringify(fields),
      Time: '2025-03-01 18:00:00',
      Line: line,
      tsNs: timestamp,
      id,
    }));
    for (const [content, name] of [
      [stringify(rows, { header: true }), 'Explore-logs.csv'],
      [JSON.stringify(entries), 'Explore-logs.json'],
    ]) {
      const { logs, summary } = await importFile(content, name);
      expect(logs).toMatchObject([
        { time_ms: MS + 7, service: 'shop', pod: 'cart-0', namespace: 'prod', level: 'warning' },
        { time_ms: MS + 8, service: 'pay', pod: 'pay-0', level: 'info', text: 'INFO paid' },
      ]);
      expect(summary).toMatchObject({ problems: [], assumptions: [] });
    }
  });

  test('labels become attributes, and a cell that is no JSON is kept whole', async () => {
    const rows = ['{"zone":"a"}', '{"zone":'].map((labels) => [ISO, 'paid', labels]);
    const path = await fileOf(stringify([['time', 'message', 'labels'], ...rows]));
    const found = await wholeRows(await storeOfPaths([path]), [0, 1]);
    expect(found.map(({ attributes }) => attributes)).toEqual([
      { zone: 'a' },
      { labels: '{"zone":' },
    ]);
  });

  test('day and month are never guessed', async () => {
    const path = await fileOf('time,message\n01/03/2025 10:00,a\n');
    const library = testLibrary();
    const refusal = await library.import([path]).catch((error) => error);
    expect(refusal.message).toMatch(
      /data.csv:2: .*"01\/03\/2025 10:00" may have its day or its month first/,
    );
    expect(questionIn(refusal).needsDateOrder).toBe(true);
    expect((await library.import([path], {}, { dateOrder: 'day-first' })).summary.range.start).toBe(
      MS,
    );
  });
});

describe('spans', () => {
  test('without an origin belong to the pod that their file is named after', async () => {
    const tableOf = (id) => `start_time,trace_id,span_id,duration_ms\n${ISO},t1,${id},5\n`;
    const files = { 'cart-0.csv': tableOf('a'), 'pay-1/spans.csv': tableOf('b') };
    expect(
      await rowsOf(await storeOf({ files }), 'SELECT service, pod FROM spans ORDER BY span_id'),
    ).toEqual([
      { service: 'cart', pod: 'cart-0' },
      { service: 'pay', pod: 'pay-1' },
    ]);
  });

  test.each([
    ['Duration (ms)', '2.5'],
    ['durationNanos', '2500000'],
    ['end_time', '2025-03-01T10:00:00.0025Z'],
  ])('lengths from %s', async (title, value) => {
    const { spans } = await importFile(
      `traceId,spanId,parentSpanId,serviceName,name,kind,start_time,${title},status,db.system\n` +
        `t,a,nan,cart,GET,SPAN_KIND_SERVER,${ISO},${value},STATUS_CODE_ERROR,redis\n`,
    );
    expect(spans).toMatchObject([
      {
        parent_id: null,
        start_us: T0 * 1e6,
        duration_us: 2500,
        kind: 'server',
        is_error: true,
        attributes: '{"db.system":"redis"}',
      },
    ]);
  });
});

describe('metrics', () => {
  const seriesOf = ({ points }) =>
    points
      .map(({ full_name, pod, service, value }) => `${full_name} ${pod} ${service} ${value}`)
      .sort();

  test('a column for each metric', async () => {
    const found = await importFile(
      `,time,pod,cpu,mem\n0,${ISO},cart-0,0.5,\n1,${ISO},cart-1,"1,024.5",9\n`,
    );
    expect(seriesOf(found)).toEqual([
      'cpu{pod="cart-0"} cart-0 cart 0.5',
      'cpu{pod="cart-1"} cart-1 cart 1024.5',
      'mem{pod="cart-0"} cart-0 cart null',
      'mem{pod="cart-1"} cart-1 cart 9',
    ]);
  });

  test('values with units are refused by their cause', async () => {
    const path = await fileOf(`Time,api-0,api-1\n${ISO},12.5%,1.5 GiB\n`);
    await expect(
      testLibrary().import([path], {}, { mapping: { signal: 'metrics' } }),
    ).rejects.toThrow('No column holds plain numbers');
  });

  test.each(['10 ms', '512 MiB', '12%'])(
    'a column of %s is no message and, unless confirmed, no label',
    async (cell) => {
      const path = await fileOf(`Time,requests,cost\n${ISO},1,${cell}\n`);
      await expect(testLibrary().import([path])).rejects.toThrow(
        'The values of "cost" have a unit',
      );
      const { summary } = await testLibrary().import(
        [path],
        {},
        { mapping: { signal: 'metrics' } },
      );
      expect(summary.metrics.kept).toBe(1);
    },
  );

  test.each([
    [
      'cart-x2k4p,cart-b2k4p',
      ['CPU{pod="cart-b2k4p"} cart-b2k4p cart null', 'CPU{pod="cart-x2k4p"} cart-x2k4p cart 1'],
    ],
    ['cpu-0,load-1', ['cpu-0 CPU-data CPU-data 1', 'load-1 CPU-data CPU-data null']],
    ['200,500', ['200 CPU-data CPU-data 1', '500 CPU-data CPU-data null']],
  ])("a panel's export with the titles %s", async (titles, series) => {
    const name = 'CPU-data-2025-03-01 10_30_00.csv';
    expect(seriesOf(await importFile(`Time,${titles}\n${ISO},1,undefined\n`, name))).toEqual(
      series,
    );
  });

  describe('titles that may be services or pods', () => {
    const PANEL = 'CPU-data-as-joinbyfield-2025-03-01 10_30_00.csv';
    const tableOf = (titles) => `${titles}\n${ISO},1,2\n`;
    const seriesIn = async (library, { id }) =>
      seriesOf({
        points: await library.withStore(id, (store) =>
          rowsOf(store, 'FROM points JOIN series USING (series_id)'),
        ),
      });

    test.each([
      ['"Time","cart","redis-0"', 'renamed.csv', 'cart, redis-0'],
      ['Time,cart,pay', 'CPU-data-2025-03-01 10_30_00.csv', 'cart, pay'],
      ['time,cart-0,cart-1', PANEL, 'cart-0, cart-1'],
      ['Time,load-generator,cart-x2k4p', PANEL, 'load-generator, cart-x2k4p'],
    ])('%s in %s are read as metrics, with a notice', async (titles, name, listed) => {
      const { problems, points } = await importFile(tableOf(titles), name);
      expect(points.map((point) => point.name).sort()).toEqual(listed.split(', ').sort());
      expect(problems).toEqual([expect.stringContaining(`a metric of its own: ${listed}. If`)]);
      expect(problems[0]).toContain('cpu{pod="cart-0"}');
    });

    test.each([
      ['time,orders,refunds', 'cart.csv'],
      ['Time,orders,refunds', 'cart.csv'],
      ['time,temperature,humidity', 'sensor-data.csv'],
      ['time,temperature,humidity', 'sensor-data-2025-03-01.csv'],
      ['"Time","cpu","threads"', 'cart.csv'],
      ['Time,cpu,threads', 'cart.csv'],
      ['Time,p50,p99', PANEL],
      ['Time,queue_depth,open_files', PANEL],
      ['Time,cart-x2k4p,cart-b2k4p', PANEL],
      ['Time,pod,threads', PANEL],
    ])('%s in %s need no notice', async (titles, name) => {
      expect((await importFile(tableOf(titles), name)).problems).toEqual([]);
    });

    test('are metrics without a notice once the user says so', async () => {
      const path = await fileOf(tableOf('Time,cart,pay'), PANEL);
      const mapping = { signal: 'metrics' };
      expect((await testLibrary().import([path], {}, { mapping })).summary.problems).toEqual([]);
    });

    test.each([
      ['service', 'a,b', ['CPU{service="a"} a a 1', 'CPU{service="b"} b b 2']],
      ['pod', 'a-0,a-1', ['CPU{pod="a-0"} a-0 a 1', 'CPU{pod="a-1"} a-1 a 2']],
      ['node', 'n-1,n-2', ['CPU{node="n-1"} n-1 n-1 1', 'CPU{node="n-2"} n-2 n-2 2']],
    ])('can be given the role %s, which is remembered', async (role, titles, series) => {
      const library = testLibrary();
      const paths = [
        await fileOf(tableOf(`Time,${titles}`), PANEL),
        await fileOf(tableOf('Time,cpu,mem'), 'db.csv'),
      ];
      const mapped = await library.import(
        paths,
        {},
        { mapping: { columns: { [role]: '@titles' } } },
      );
      expect(await seriesIn(library, mapped)).toEqual([...series, 'cpu db db 1', 'mem db db 2']);
      expect(mapped.summary.problems).toEqual([]);

      const next = await library.import([await fileOf(tableOf(`Time,${titles}`), 'RAM.csv')]);
      expect(await seriesIn(library, next)).toEqual(series.map((one) => one.replace('CPU', 'RAM')));
    });
  });

  test('values with units are labels where they tell rows apart', async () => {
    const found = await importFile(`time,share,wait\n${ISO},50%,1\n${ISO},99%,7\n`, 'cart.csv');
    expect(seriesOf(found)).toEqual([
      'wait{share="50%"} cart cart 1',
      'wait{share="99%"} cart cart 7',
    ]);
  });

  test('numbers are labels where they are codes that tell rows apart', async () => {
    const table = (titles, rows) =>
      [
        `time,${titles}`,
        ...[T0, T0 + 60].flatMap((time) => rows.map((row) => `${time},${row}`)),
        '',
      ].join('\n');
    const store = await storeOf({
      files: {
        'a.csv': table('method,status_code,cpu,hits', ['GET,200,1,10', 'GET,500,2,3']),
        'b.csv': table('cpu,idle', ['0,0.5', '1,0.7']),
        'c.csv': table('exit_code,load', ['0,4']),
      },
    });
    const series = await rowsOf(store, 'SELECT full_name FROM series ORDER BY ALL');
    expect(series.map(({ full_name }) => full_name)).toEqual([
      'cpu{method="GET",status_code="200"}',
      'cpu{method="GET",status_code="500"}',
      'exit_code',
      'hits{method="GET",status_code="200"}',
      'hits{method="GET",status_code="500"}',
      'idle{cpu="0"}',
      'idle{cpu="1"}',
      'load',
    ]);
    expect(store.summary.metrics.rejected).toBe(0);
  });

  test('a row for each value, whose other columns are labels', async () => {
    const found = await importFile(
      `ts,name,code,value\n${MS},hits,200,5\n${MS},hits,500,1\n`,
      'cart.csv',
    );
    expect(seriesOf(found)).toEqual([
      'hits{code="200"} cart cart 5',
      'hits{code="500"} cart cart 1',
    ]);
  });

  test("Grafana's export, whose titles are series", async () => {
    const titles = ['Time', 'up{pod="cart-0", job="a,b"}', '{__name__="up", pod="pay-0"}'];
    const found = await importFile(`sep=,\n${stringify([titles, ['2025-03-01 10:00:00', 1, 0]])}`);
    expect(seriesOf(found)).toEqual([
      'up{job="a,b",pod="cart-0"} cart-0 cart 1',
      'up{pod="pay-0"} pay-0 pay 0',
    ]);
  });

  test('any labels come back from their spelling', () => {
    const labels = fc.dictionary(
      fc.stringMatching(/^[a-z][\w.]{0,5}$/),
      fc.string({ unit: fc.constantFrom(...'a"\\,{}= \n支') }),
    );
    fc.assert(
      fc.property(labels, (given) => {
        const list = Object.entries(given).map(
          ([name, value]) => `${name}=${JSON.stringify(value)}`,
        );
        expect(parseSelector(`up{${list.join()}}`)).toEqual({ name: 'up', labels: { ...given } });
      }),
      { seed: 1 },
    );
  });
});

describe('unclear columns', () => {
  const table = (text) => `when,what,who\n${ISO},${text},pay desk\n`;

  test.each([
    ['two columns of text', table('card declined'), 'logs, spans or metrics'],
    ['two of times', `sent,seen,message\n${ISO},${ISO},a\n`, 'which column holds: time'],
    ['no unit', `time,trace_id,span_id,duration\n${ISO},t,a,5\n`, 'name no unit'],
    [
      'requests',
      `time,path,bytes\n${[1, 2, 3].map((n) => `${T0 + n},/p${n},${n}\n`).join('')}`,
      'logs, spans or metrics',
    ],
  ])('%s are refused with the cause', async (_, content, cause) => {
    await expect(importFile(content)).rejects.toThrow(cause);
  });

  test('are shown, mapped, and remembered for the next such table', async () => {
    const home = scratchFolder();
    const path = await fileOf(table('card declined'));
    const {
      tables: [preview],
    } = questionIn(
      await testLibrary(home)
        .import([path])
        .catch((error) => error),
    );
    expect(preview).toMatchObject({
      titles: ['when', 'what', 'who'],
      rows: [[ISO, 'card declined', 'pay desk']],
    });

    const map = { signal: 'logs', columns: { time: 'when', message: 'what', service: 'who' } };
    await testLibrary(home).import([path], {}, { tables: { [preview.key]: map } });
    const library = testLibrary(home);
    const { id } = await library.import([await fileOf(table('paid in full'))]);
    const read = (store) =>
      rowsOf(store, 'SELECT service, text FROM logs JOIN messages USING (message_id)');
    expect(await library.withStore(id, read)).toEqual([
      { service: 'pay desk', text: 'paid in full' },
    ]);
  });

  test('flags need name only what is unclear, and must fit', async () => {
    const path = await fileOf(table('card declined'));
    const mapped = (message) =>
      testLibrary().import([path], {}, { mapping: { columns: { message } } });
    expect((await mapped('WHAT')).summary).toMatchObject({
      logs: { kept: 1 },
      range: { start: MS },
    });
    await expect(mapped('wot')).rejects.toMatchObject({ code: 'archive-unmapped' });
  });

  test('among other files are skipped, reported and offered for mapping', async () => {
    const { summary } = await storeOf({
      logs: [{}],
      files: { 'more.csv': table('card declined') },
    });
    expect(summary).toMatchObject({
      format: 'arena',
      problems: [
        { file: 'more.csv', message: { en: expect.stringMatching(/^Skipped.*when, what, who/) } },
      ],
      tables: [{ file: 'more.csv', doubt: { en: expect.any(String) } }],
    });
  });
});

describe('Parquet', () => {
  async function parquetOf(select) {
    const folder = scratchFolder();
    const database = await Database.inMemory(folder);
    await database.run(`COPY (${select}) TO '${join(folder, 'rows')}' (FORMAT parquet)`);
    await database.close();
    return join(folder, 'rows');
  }

  test('is read by its columns, with nested values and long ids whole', async () => {
    const path =
      await parquetOf(`SELECT '${ISO}'::TIMESTAMPTZ AS ts, 'a "b",' || chr(10) || 'c' AS body,
      9007199254740993 AS trace_id, {'code': 7} AS http`);
    const store = await storeOfPaths([path]);
    expect(store.summary).toMatchObject({ format: 'parquet', assumptions: [], problems: [] });
    expect(
      await rowsOf(
        store,
        'FROM logs JOIN messages USING (message_id) JOIN log_attributes USING (place)',
      ),
    ).toMatchObject([
      {
        time_ms: MS,
        text: 'a "b",\nc',
        trace_id: '9007199254740993',
        fields: expect.stringContaining('code'),
      },
    ]);
  });

  test("may hold the platform's columns, and is refused when cut short", async () => {
    const path = await parquetOf(`FROM read_csv('${await fileOf(logCsv([{}, {}]))}')`);
    expect((await storeOfPaths([path])).summary.logs.kept).toBe(2);
    await writeFile(path, (await readFile(path)).subarray(0, 200));
    await expect(storeOfPaths([path])).rejects.toMatchObject({ code: 'archive-bad-parquet' });
  });
});

test('a list of calls gives the topology its edges', async () => {
  const store = await storeOf({
    logs: [{}],
    files: { 'calls.csv': 'Caller;Callee\na;b\na;b\nc;\n' },
  });
  expect(await topology(store, store.summary.range)).toMatchObject({
    services: [{ name: 'a' }, { name: 'b' }, { name: 'frontend' }],
    edges: [{ caller: 'a', callee: 'b', stated: true, spans: null }],
  });
  expect(store.summary.problems).toMatchObject([{ file: 'calls.csv', line: 4 }]);
});

test('a row that holds the words caller and callee is no header', async () => {
  const csv = `timestamp,cmdb_id,span_id,trace_id,duration,parent_span\n1740823200000000,web,callee,t,5,caller\n`;
  expect((await storeOf({ files: { 'spans.csv': csv } })).summary.spans.kept).toBe(1);
});

test('any table gives rows, counted rejections or a clear refusal', async () => {
  const title = fc.constantFrom(
    'time',
    'msg',
    'value',
    'name',
    'pod',
    'trace_id',
    'span_id',
    'duration_ms',
    'end',
    'status',
    "o'x",
    'wide_value',
    '',
    'Date',
  );
  const cell = fc.oneof(
    fc.constantFrom(ISO, T0, '5', '1,5', '', 'a b', '10:00', '-1', '1e999'),
    fc.string(),
  );
  const tables = fc
    .uniqueArray(title, { minLength: 2, maxLength: 9, size: 'max' })
    .chain((titles) =>
      fc
        .array(fc.tuple(...titles.map(() => cell)), { minLength: 1, maxLength: 8 })
        .map((rows) => stringify([titles, ...rows])),
    );
  const files = Object.fromEntries(
    fc.sample(tables, { seed: 4, numRuns: 80 }).map((text, n) => [`${n}.csv`, text]),
  );
  const { summary } = await storeOf({ files });
  expect(
    Math.min(summary.logs.kept, summary.metrics.kept, summary.metrics.rejected),
  ).toBeGreaterThan(0);
});

test('a table whose lines end in two ways is read', async () => {
  const rows = ['"a, b"\r\n', 'c\n', 'd\n'].map((rest) => `2025-03-01T10:00:00Z,cart,${rest}`);
  const { summary } = await importFile(`time,service,message\r\n${rows.join('')}`, 'own.csv');
  expect(summary).toMatchObject({ format: 'csv', logs: { kept: 3 }, problems: [] });
});
