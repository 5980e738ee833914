import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { spanRows } from '../store/queries/services/fromSpans';
import { keptSpanRows } from '../store/queries/services/wholeRange';
import { scratchFolder } from '../testing/files';
import { ArchiveLibrary } from './library';
import { runQuery, signalsReadBy } from './queries';
import { T0, writeExportFolder } from './testing/exports';
import { NO_LOG_FILTER } from './testing/logFilter';

const range = { start: (T0 - 60) * 1000, end: (T0 + 60) * 1000 };
const ROWS = {
  // Long enough for an import that is read early.
  logs: Array.from({ length: 300 }, (_, row) => ({
    time: T0 + (row % 7),
    id: `id-${row % 290}-${row % 7}`,
    message: row % 3 ? `paid ${'x'.repeat(90_000)}` : '{"msg":"timeout","user":"ann"}',
  })),
  spans: [{ id: 'a' }, { id: 'b', parent: 'a', status: 2 }, { id: 'b', parent: 'a', status: 2 }],
  metrics: [1, 2, 3].map((value) => ({ time: T0 + 15 * value, value })),
};
const QUERIES = {
  logs: [
    ['logs.search', { filter: { ...NO_LOG_FILTER, range, text: 'timeout' } }],
    ['logs.search', { filter: { ...NO_LOG_FILTER, range, query: 'user:ann' } }],
    ['logs.facet', { filter: { ...NO_LOG_FILTER, range }, field: 'user' }],
    ['query.fields', { scope: { signal: 'logs', range } }],
  ],
  traces: [['traceSpans', 'trace-0']],
  metrics: [['metricCatalog', {}]],
};

/** Imports a folder, and calls `onArchive` each time that one more signal can be read. */
async function importEarly(onArchive, files = {}, signal = undefined) {
  const home = scratchFolder();
  const library = new ArchiveLibrary({ dataDir: home, cacheDir: home, readsEarly: true });
  onTestFinished(() => library.close());
  const folder = await writeExportFolder(scratchFolder(), ROWS);
  for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
  const ask = (id, [name, input]) =>
    library.withStore(id, (store) => runQuery(store, name, input, {}), signalsReadBy(name, input));
  const stages = [];
  const onProgress = ({ archive }) => {
    if (!archive || stages.includes(archive)) return;
    if (stages.push(archive) === 1) library.openEarly(archive.id, 'logs');
    onArchive({ library, archive, ask });
  };
  return { library, ask, stages, done: library.import([folder], { onProgress, signal }) };
}

test.each(['logs', 'traces', 'metrics'])(
  '%s can be first, with the final answers',
  async (first) => {
    let early;
    const { ask, stages, done } = await importEarly(({ library, archive: { id, awaited } }) => {
      if (awaited.length < 3) return;
      const rows = { logs: 'logs', traces: 'spans', metrics: 'points' }[first];
      library.openEarly(id, rows);
      early = library.withStore(
        id,
        async (store) => ({
          answers: await Promise.all(
            QUERIES[first].map(([name, input]) => runQuery(store, name, input, {})),
          ),
          other: await store
            .all(`FROM ${first === 'logs' ? 'spans' : 'logs'}`, [], z.unknown())
            .catch((error) => error.message),
        }),
        signalsReadBy(...QUERIES[first][0]),
      );
    });
    const { id, summary } = await done;
    const { answers, other } = await early;
    expect(stages[1].awaited).toEqual(['logs', 'traces', 'metrics'].filter((one) => one !== first));
    if (first === 'logs') expect(answers[2].values).toEqual([{ value: 'ann', count: 100 }]);
    expect(other).toContain('is still being imported');
    const final = await Promise.all(QUERIES[first].map((query) => ask(id, query)));
    // The histogram's bars follow the archive's range, which grows.
    const comparable = (all) => all.map((one) => (one.buckets ? { ...one, buckets: 0 } : one));
    expect(comparable(answers)).toEqual(comparable(final));
    const ledger = { logs: 'logs', traces: 'spans', metrics: 'metrics' }[first];
    expect(stages[1].summary[ledger]).toEqual(summary[ledger]);
    expect(summary.spans).toMatchObject({ kept: 2, duplicates: 1, traces: 1 });
  },
);

test('a query of every signal waits for the whole import', async () => {
  let early;
  const { done } = await importEarly(({ library, archive }) => {
    early ??= library.withStore(archive.id, async (store) => store.summary);
  });
  const { summary } = await done;
  expect(await early).toEqual(summary);
});

test('a large import keeps the list of services that the spans would give', async () => {
  const { library, ask, done } = await importEarly(() => undefined);
  const { id, summary } = await done;
  const kept = await library.withStore(id, (store) => keptSpanRows(store, summary.range));
  const search = { range: summary.range, service: null };
  expect(kept).toEqual(await library.withStore(id, (store) => spanRows(store, search)));
  expect(kept.rows).toMatchObject([{ service: 'frontend', requests: 2, errors: 1 }]);
  const later = { ...summary.range, start: summary.range.start + 1000 };
  expect((await ask(id, ['listServices', { range: later, service: null }])).total).toBe(0);
});

test('logs without a year wait for the other files, which give it', async () => {
  let early;
  const files = { 'syslog.log': 'Mar  1 10:00:01 web-1 sshd[7]: timeout\n'.repeat(2) };
  const { done } = await importEarly(({ archive, ask }) => {
    early ??= ask(archive.id, QUERIES.logs[0]);
  }, files);
  await done;
  expect((await early).total).toBe(102);
});

test('spans that are staged but not yet checked do not disturb the logs', async () => {
  const later = (T0 + 30 * 86_400) * 1000;
  const lines = Array.from({ length: 50 }, () => ({
    time: later,
    pod: 'frontend-0',
    msg: 'later',
  }));
  const span = { traceId: '1'.repeat(32), spanId: '2'.repeat(16), name: 'no start' };
  const { done } = await importEarly(() => undefined, {
    'later.jsonl': lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
    'otlp.json': `${JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] })}\n`,
  });
  const { summary } = await done;
  expect([summary.range.end, summary.spans.rejected]).toEqual([later, 1]);
});

test('a cancelled import ends the queries that wait for it', async () => {
  const cancel = new AbortController();
  let early;
  const { done } = await importEarly(
    ({ archive, ask }) => {
      early ??= ask(archive.id, QUERIES.traces[0]).catch((error) => error.code);
      cancel.abort();
    },
    {},
    cancel.signal,
  );
  await expect(done).rejects.toMatchObject({ code: 'cancelled' });
  expect(await early).toBe('cancelled');
});
