import { globSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

function flatten(texts, prefix = '') {
  return Object.entries(texts).flatMap(([key, value]) =>
    typeof value === 'string' ? [[prefix + key, value]] : flatten(value, `${prefix}${key}.`),
  );
}

/** Each key with its placeholders. Chinese has no singular, so `_one` forms are left out. */
function outline(path) {
  return Object.fromEntries(
    flatten(JSON.parse(readFileSync(path, 'utf8')))
      .filter(([key]) => !key.endsWith('_one'))
      .map(([key, text]) => [key, [...new Set(text.match(/\{\{\w+/g))].sort()]),
  );
}

test.each(globSync('src-renderer/**/locales'))(
  '%s has the same keys and placeholders in both languages',
  (folder) => {
    expect(outline(`${folder}/zh.json`)).toEqual(outline(`${folder}/en.json`));
  },
);
