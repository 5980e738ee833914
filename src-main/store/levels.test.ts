import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { scratchFolder } from '../testing/files';
import { Database } from './database';
import { levelOfWordSql, levelWordInLineSql } from './levels';

/** Checks `{ level: texts }`, where `none` lists the texts without a level. */
async function expectLevels(wordSql, textsByLevel) {
  const database = await Database.inMemory(scratchFolder());
  onTestFinished(() => database.close());
  const expected = Object.entries(textsByLevel).flatMap(([level, texts]) =>
    texts.map((text) => ({ text, level })),
  );
  const rows = await database.all(
    `SELECT text, coalesce(${levelOfWordSql(wordSql)}, 'none') AS level
     FROM (SELECT unnest($1) AS text)`,
    [expected.map(({ text }) => text)],
    z.looseObject({}),
  );
  expect(rows).toEqual(expected);
}

test('words and numbers', () =>
  expectLevels('text', {
    trace: ['TRACE', 'VRB', 'FINEST', '10', 'trace4'],
    debug: ['Debug', 'DBG', 'FINE', '20', '7', 'DEBUG-4'],
    info: [' info ', 'Information', 'INF', 'NOTICE', 'CONFIG', '30', '30.0', '6', 'INFO+2', 'I'],
    warning: ['warn', 'WRN', '40', '4', 'W', '警告'],
    error: ['ERR', 'SEVERE', 'dpanic', 'ERROR2', '50', '3', '错误'],
    fatal: ['FTL', 'CRITICAL', 'panic', 'emerg', '60', '0', '2'],
    none: ['', 'purple', 'DEFAULT', '8', '300', 'v2'],
  }));

test('a level in a header counts, with or without a time before it', () => {
  const bodies = {
    debug: ['DEBUG pool is idle', 'dbug: Shop.Cart[0]'],
    info: [
      ' INFO 7 --- [main] c.s.App : ERROR count is 0',
      '[main] INFO  shop.App - [error] is a tag',
      'INFO[0003] listening',
      '[81] LOG:  checkpoint starting',
      'msg="set level=error" level=info',
    ],
    warning: [
      'ts=2025-03-10T10:00:01Z level=warn msg="slow reply"',
      '- orders.db - WARNING - slow',
      '| WARNING  | app:run:12 - slow',
      '[12][warning][config] stream closed',
      '0 [Warning] [MY-010068] self signed',
      'Warning: disk is nearly full',
      '{"@t":"2025-03-10T10:00:03Z","@l":"Warning"}',
    ],
    error: [
      'error\tpay/charge.go:41\tcard declined',
      '[error] 29#29: *7 upstream timed out',
      '[proxy:error] [pid 7] refused',
      'ERROR:orders.db:connection lost',
      'ERROR {"level":"info"}',
      'production.ERROR: declined',
      'main.go:12: ERROR declined',
      'Exception in thread "main" java.lang.OutOfMemoryError',
      'fail: Shop.Cart[0]',
      '"POST /pay HTTP/2" 503 UF 154 0 226 - "10.0.0.1"',
      '10.0.1.2:33317 [10/Mar/2025:10:00:00.655] in~ web/a 10/0/-1/-1/+109 503 275 - - sC--',
      '[GIN] 2025/03/10 - 10:00:00 | 500 |  12.2ms |  10.0.0.1 | POST  "/pay"',
      '[GIN] 502 |  12.2ms |  10.0.0.1 | POST  "/pay"',
      'node-a backup[77]: error: disk is full',
      'E0310 10:00:00.000000       1 sync.go:88] queue is full',
      '[2025-03-10 10:00:03,100: ERROR/ForkPoolWorker-1] task failed',
      '{taskinstance.py:1} ERROR - task failed',
      '[2] app@shop ERROR:  deadlock detected',
      '10.0.0.1(5432):app@shop:[2]:ERROR:  deadlock detected',
      '[2]: [1-1] user=app,db=shop,client=10.0.0.1 ERROR:  deadlock detected',
      'pid=1 tid=a4c class=Mail jid=12 ERROR: no route',
      'bf1c2a3b-1111-2222-3333-444455556666\tERROR\tInvoke Error',
      'http: panic serving 127.0.0.6:57313: runtime error: invalid memory address',
    ],
    fatal: ['panic: runtime error: index out of range', 'fatal error: out of memory'],
    none: [
      'no error was found',
      'Error handling is on',
      'the last ERROR was handled',
      'ERROR_COUNT is 0',
      'errors: 0',
      'info about the user',
      'Alert: the price has dropped',
      'battery level=5',
      'changed to level=debug',
      'panic({0xb3e2a0, 0x1318e10})',
      '\t/usr/local/go/src/runtime/panic.go:884 +0x213',
      'GET /error 200',
      '"POST /pay HTTP/2" 200 - 503 0 226',
      'retried "POST /pay HTTP/2" 503 once',
      '10.0.1.2:33317 [10/Mar/2025:10:00:00.655] in web/a 10/0/30/69/109 200 503 - - ----',
      '10.0.1.2:33317 [10/Mar/2025:10:00:00.655] in db/a 0/0/5007 512 -- 0/0/0/0/3',
      '[GIN] 2025/03/10 - 10:00:00 | 404 |  500 |  10.0.0.1 | GET  "/500"',
      'user=ann saw ERROR: declined',
      'bf1c2a3b-1111-2222-3333-444455556666 had an ERROR once',
      'started\nERROR on another line',
    ],
  };
  const stamps = ['', '2025-03-10T10:00:02.000Z\t', '2025/03/10 10:00:05 ', 'Mar  9 10:00:00 '];
  return expectLevels(
    levelWordInLineSql('text'),
    Object.fromEntries(
      Object.entries(bodies).map(([level, texts]) => [
        level,
        stamps.flatMap((stamp) => texts.map((text) => stamp + text)),
      ]),
    ),
  );
});

test('headers of their own, and JSON, where the top level wins', () =>
  expectLevels(levelWordInLineSql('text'), {
    debug: ['{"level":20,"msg":"x"}', '7:C 10 Mar 2025 10:00:06.000 - Accepted'],
    info: [
      '{"player":{"name":"p1","level":50},"level":"info","msg":"saved"}',
      '{"alert":{"severity":"critical"},"severity":"INFO"}',
      '{"level":200,"level_name":"INFO"}',
      '1:M * Ready',
      '<14>Mar 10 10:00:00 node-a cron: done',
    ],
    warning: [
      String.raw`{"log":"{\"level\":\"warn\",\"msg\":\"retrying\"}","stream":"stdout"}`,
      String.raw`{"line":"{\"msg\":\"a\", \"severity\": \"WARNING\"}"}`,
      '1:M 10 Mar 2025 10:00:06.000 # Background saving error',
      '[10:00:00 WRN] Stock is low',
      '[2025-03-10 10:00:00,918] WARN [Fetcher-0], Error in fetch',
      'severity:warning,message:failed to retrieve ads',
    ],
    error: [
      '{"log":{"level":"error"},"message":"card declined"}',
      '{"a":{"b":{"Severity":"Error"}}}',
      '{"level":"error","msg":"cut o',
      '{"log":"E0310 10:00:00.000000 1 a.go:1] full"}',
      '<11>1 2025-03-10T10:00:04Z node-a backup 77 - - disk is full',
      'E, [2025-03-10T10:00:00.000000 #7] ERROR -- : declined',
      '10-Mar-2025 10:00:00.000 SEVERE [main] stopped',
    ],
    none: [
      '{"player":{"level":50},"msg":"saved"}',
      String.raw`{"msg":"said, \"level\":\"error\""}`,
      '{"msg":"an error"}',
      '<html>',
      '',
    ],
  }));

test("a name without a dot counts as a logger's only after a logger's stamp", () => {
  const stamped = (...texts) => texts.map((text) => `2024-05-01 10:00:00,123 ${text}`);
  return expectLevels(levelWordInLineSql('text'), {
    info: stamped('__main__ INFO ERROR count is 0', 'INFO ERROR count is 0'),
    error: stamped('app ERROR boom', '- app - ERROR - boom', 'root:ERROR:boom', 'app [ERROR] boom'),
    none: [
      ...stamped(
        'no ERROR found',
        'NO ERROR found',
        'Total ERROR count: 0',
        'lint: 0 ERROR 0 WARNING',
        'SERVICE ALERT: web;HTTP;OK',
        'STACK TRACE:',
        'Got ERROR 5',
        'Ignoring ERROR replies',
        'payment ERROR from the bank',
        'the last ERROR was handled',
        'app ERROR_COUNT is 0',
        'app error boom',
      ),
      'upstream ERROR repeats',
      '2025/03/10 10:00:05 upstream ERROR repeats',
    ],
  });
});
