import { expect, test } from 'vitest';
import { T0 } from '../../library/testing/exports';
import { fileOf, rowsOf } from '../../library/testing/results';
import { storeOfPaths } from '../../library/testing/stores';

test('a store whose batches end within row groups is not written twice', async () => {
  const line = (n) => `{"time":${T0 + (n % 1000)},"msg":"paid","padding":"${'x'.repeat(70)}"}\n`;
  const text = Array.from({ length: 300_000 }, (_, n) => line(n)).join('');
  const store = await storeOfPaths([await fileOf(text, 'pay.jsonl')]);
  expect(store.summary.logs.kept).toBe(300_000);
  const [{ share }] = await rowsOf(
    store,
    'SELECT free_blocks / total_blocks AS share FROM pragma_database_size()',
  );
  expect(share).toBeLessThan(0.1);
});
