import { mkdirSync, writeFileSync } from 'node:fs';
import { expect, test } from '@playwright/test';
import { anomaly, CLASSES, RANKINGS } from '../src-main/evaluation/scoring/testing/results';
import { arena } from './support/cli';

const DETECTION = JSON.stringify(anomaly('0111000110001000', '0011100000110011'));

const score = (...args) => arena(['score', ...args], { home: test.info().outputPath('home') });

function saved(content) {
  const path = test.info().outputPath('result.json');
  writeFileSync(path, content);
  return path;
}

async function scoresOf(content, ...flags) {
  const { code, stdout, stderr } = await score(saved(content), '--json', ...flags);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return JSON.parse(stdout);
}

test("gives textbook scores, or AIOpsArena's", async () => {
  const textbook = await scoresOf(DETECTION, '--type', 'anomaly');
  expect(textbook.point_based_f1.precision).toBe(2 / 7);
  expect(textbook.point_adjusted_f1.recall).toBe(0.5);
  expect(await scoresOf(DETECTION, '--type', 'anomaly', '--reference')).toEqual({
    point_based_f1: { precision: 0.44, recall: 0.33, f1_score: 0.38 },
    range_based_f1: { precision: 0.33, recall: 0.5, f1_score: 0.4 },
    event_based_f1: { precision: 0.67, recall: 0.67, f1_score: 0.67 },
  });
});

test('reads a doubly encoded result, saved as UTF-16', async () => {
  const content = Buffer.from(`\uFEFF${JSON.stringify(JSON.stringify(RANKINGS))}`, 'utf16le');
  expect((await scoresOf(content, '--type', 'rca')).mean_average_rank).toEqual({ mar: 3 });
});

test('prints a table', async () => {
  const { stdout } = await score('--type', 'classification', saved(JSON.stringify(CLASSES)));
  expect(stdout).toMatch(/^f1_macro +f1_score +0\.4889$/m);
});

test('names the cause of a failure in one line', async () => {
  const folder = test.info().outputPath('folder');
  mkdirSync(folder);
  for (const [path, cause] of [
    [() => saved('{"y_true": [0], "y_pred": [2]}'), 'y_pred[0] must be 0 or 1'],
    [() => saved('{"y_true": [], "y_pred": []}'), 'empty'],
    [() => `${folder}/absent.json`, 'absent.json'],
    [() => folder, folder],
  ]) {
    const { code, stdout, stderr } = await score('--type', 'anomaly', '--reference', path());
    expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
    expect(stderr.trimEnd().split('\n')).toEqual([expect.stringContaining(cause)]);
  }
});

test('a missing or unknown type is wrong usage', async () => {
  expect((await score(saved(DETECTION))).code).toBe(2);
  expect((await score('--type', 'forecast', saved(DETECTION))).code).toBe(2);
});
