import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { VersionedStore } from '../desktop/stores/VersionedStore';
import { scratchFolder } from '../testing/files';

const FORMAT = {
  name: 'list',
  version: 3,
  migrations: {
    2: ({ text }) => ({ words: text.split(' ') }),
    3: ({ words }) => ({ items: words.map((word) => ({ word })) }),
  },
  schema: z.object({ items: z.array(z.object({ word: z.string() })) }),
  empty: { items: [] },
};
const ITEMS = [{ word: 'a' }, { word: 'b' }];

function opened(text, format = FORMAT) {
  const folder = scratchFolder();
  const path = join(folder, 'list.json');
  writeFileSync(path, text);
  return {
    folder,
    store: new VersionedStore(folder, format),
    text: () => readFileSync(path, 'utf8'),
  };
}

test.each([
  '{"formatVersion": 1, "text": "a b"}',
  '{"formatVersion": 2, "words": ["a", "b"]}',
  `\uFEFF${JSON.stringify({ formatVersion: 3, items: ITEMS })}`,
])('%s is migrated in order, and rewritten only by a change', (stored) => {
  const { store, text } = opened(stored);
  expect([store.problem, store.content, text()]).toEqual([null, { items: ITEMS }, stored]);
  store.update({});
  expect(JSON.parse(text())).toEqual({ formatVersion: 3, items: ITEMS });
});

test.each([
  '',
  '\0\0\0\0',
  '{"formatVersion": 3, "ite',
  'null',
  '{"items": []}',
  '{"formatVersion": 3, "items": 7}',
  '{"formatVersion": 1, "text": 7}',
])('the damaged %j is set aside whole', (stored) => {
  const { store } = opened(stored);
  expect(store).toMatchObject({ problem: { code: 'file-set-aside' }, content: FORMAT.empty });
  store.update({ items: ITEMS });
  expect(readFileSync(store.problem.params.keptAs, 'utf8')).toBe(stored);
});

test.each([
  ['a newer version', '{"formatVersion": 4}', FORMAT, 'newer-format'],
  ['a missing step', '{"formatVersion": 1}', { ...FORMAT, migrations: {} }, 'unexpected'],
])('%s is refused, and the file left intact', (_case, stored, format, code) => {
  const { store, text } = opened(stored, format);
  store.update({ items: ITEMS });
  expect([store.problem.code, store.isWritable, text()]).toEqual([code, false, stored]);
});

test('a file that cannot be read is reported, and does not stop the start', () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'list.json'));
  expect(new VersionedStore(folder, FORMAT)).toMatchObject({
    problem: { code: 'file-is-folder', params: { path: join(folder, 'list.json') } },
    isWritable: false,
  });
});

test('the draft of a write that was killed goes at the next start', () => {
  const { folder } = opened('{"formatVersion": 1, "text": "a b"}');
  writeFileSync(join(folder, 'list.json.tmp-0123456789abcdef'), '{"formatV');
  expect(new VersionedStore(folder, FORMAT).content.items).toEqual(ITEMS);
  expect(readdirSync(folder)).toEqual(['list.json']);
});
