import { expect, test } from 'vitest';
import { importFile, rowsOf } from '../../library/testing/results';
import { storeOfPaths } from '../../library/testing/stores';
import { sharedFile } from '../../testing/files';

const specimens = sharedFile('data/specimens');
const wrongAnswers = sharedFile('data/wrong-answers');
const levelsOf = async (path) =>
  (await rowsOf(await storeOfPaths([path]), 'SELECT level FROM logs ORDER BY position')).map(
    ({ level }) => level,
  );

test.skipIf(!specimens).each([
  ['logfmt.log', { error: 2, warning: 1, info: 2 }],
  ['glog.log', { error: 2, warning: 1, info: 4 }],
  ['java-kafka.log', { error: 5, warning: 1, info: 700 }],
  ['nginx-access.log', { error: 1, null: 7 }],
  ['cri.log', { null: 1 }],
  ['docker-json.log', { null: 2 }],
])('%s opens with its rows and levels', async (name, expected) => {
  const groups = Object.groupBy(await levelsOf(`${specimens}/${name}`), String);
  const counts = Object.entries(groups).map(([level, { length }]) => [level, length]);
  expect(Object.fromEntries(counts)).toEqual(expected);
});

test.skipIf(!wrongAnswers)('the messages of a table get their levels', async () => {
  expect(await levelsOf(`${wrongAnswers}/nested-json-level`)).toEqual(['error', 'warning', 'info']);
  expect((await levelsOf(`${wrongAnswers}/level-forms-missed`)).join(' ')).toBe(
    'error warning error warning error error warning fatal error',
  );
});

const STAMP = '2024-05-01 10:00:00,123';
const levelsIn = async (lines) =>
  (await importFile(`${lines.join('\n')}\n`, 'a.log')).logs.map(({ level }) => level);

test.each([
  'app LEVEL boom',
  '- app - LEVEL - boom',
  '__main__     LEVEL    boom',
  'OrderService: LEVEL boom',
  'root:LEVEL:boom',
  'my-app [LEVEL] boom',
  'Scheduler LEVEL boom',
  'API LEVEL boom',
  'worker 4242 LEVEL boom',
])("a logger's name without a dot may stand before the level: %s", async (form) => {
  const lines = ['INFO', 'ERROR'].map((level) => `${STAMP} ${form.replace('LEVEL', level)}`);
  expect(await levelsIn(lines)).toEqual(['info', 'error']);
});

test('a sentence in every other line does not show a logger', async () => {
  const lines = ['Job started', 'Total ERROR count: 0'].map(
    (text) => `2024-05-01T10:00:00Z ${text}`,
  );
  expect(await levelsIn(lines)).toEqual([null, null]);
});

test.each([
  '[1714557600] SERVICE ALERT: web;HTTP;OK;HARD;1',
  `${STAMP} NO ERROR`,
  `${STAMP} everything FINE`,
])('a phrase in capitals is no logger with its level: %s', async (line) => {
  expect(await levelsIn([line, line])).toEqual([null, null]);
});

test("the lines of a file, or of one container, show whether a first word is a logger's", async () => {
  const named = ['app INFO up', 'db WARNING slow', 'app ERROR in handler', 'no ERROR found'];
  const prose = ['listening on :80', 'upstream ERROR repeats', 'got ERROR from the cache'];
  const stamped = (texts, prefix = '') => texts.map((text) => `${prefix}${STAMP} ${text}`);
  const [ofNamed, ofProse] = [['info', 'warning', 'error', null], Array(3).fill(null)];
  expect(await levelsIn(stamped(named))).toEqual(ofNamed);
  expect(await levelsIn(stamped(prose))).toEqual(ofProse);
  expect(await levelsIn(stamped(['Retrying ERROR responses']))).toEqual([null]);
  expect(await levelsIn([...stamped(named, 'web-1 | '), ...stamped(prose, 'job-1 | ')])).toEqual([
    ...ofNamed,
    ...ofProse,
  ]);
});
