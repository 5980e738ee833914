import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rowsOf } from '../../library/testing/results';
import { storeOfPaths } from '../../library/testing/stores';
import { originOfPath } from '../../store/origin';
import { scratchFolder } from '../../testing/files';
import { ownerOf } from './owners';
import { fieldReader, USUAL_NAMES } from './usualFields';

const LINES = [
  { msg: 'plain' },
  { Message: 'spelled\r\n', ServiceName: 'mail', TraceID: 'abc1', span_id: '0000' },
  { log: 'second', message: 'first', app: 'second', service: { name: 'first' } },
  { message: '', msg: 'not empty', service: '', kubernetes: { pod_name: 'mail-5d8f7c9b64-x2k7q' } },
  { msg: 'flat', 'k8s.pod.name': 'db-0', 'k8s.namespace.name': 'shop', host: { name: 'node-1' } },
  { msg: 'pino', name: 'api', pid: 1, hostname: 'api-5d8f7c9b64-x2k7q' },
  { msg: 'no program', name: 'someone', hostname: 'laptop' },
  { msg: '-', service: '-', app: 'mail', trace_id: '-', kubernetes: { pod_name: '-' } },
  { msg: 'of the file', service: 'cart' },
  { msg: 'cloud', trace: `projects/shop/traces/${'a1'.repeat(16)}`, spanId: 'b2' },
  {
    'logging.googleapis.com/trace': 'a1'.repeat(16),
    'logging.googleapis.com/spanId': 'b2',
    m: 'x',
  },
  { msg: 'stack', trace: 'Error: lost' },
  { MESSAGE: [...Buffer.from('订单 '), 0xff, 33, 10] },
  { '@mt': 'Paid {Amount} for {Item}', Amount: 5, Properties: { Item: 'tea' } },
];

test('a live row has a level where its status is a level word, as an imported one has', () => {
  const lines = [{ status: 'Error' }, { status: 3 }, { status: 'error', level: 'info' }];
  const levels = lines.map(fieldReader(USUAL_NAMES)).map(({ level }) => level);
  expect(levels).toEqual(['Error', undefined, 'info']);
});

test.each(['cart-0.log', `cart-0_shop_server-${'a'.repeat(64)}.log`])(
  'a live row is read as an import of %s reads it',
  async (name) => {
    const path = join(scratchFolder(), name);
    const timed = LINES.map((line, at) => JSON.stringify({ ts: 1_772_323_200 + at, ...line }));
    writeFileSync(path, `${timed.join('\n')}\n`);
    const imported = await rowsOf(
      await storeOfPaths([path]),
      `SELECT text AS body, service, pod, node, namespace, trace_id AS traceId, span_id AS spanId
       FROM logs JOIN messages USING (message_id) ORDER BY position`,
    );
    const live = LINES.map(fieldReader(USUAL_NAMES)).map((row) => ({
      ...row,
      ...ownerOf(row, originOfPath(name)),
    }));
    const stated = (row) => Object.fromEntries(Object.entries(row).filter(([, value]) => value));
    expect(live.map(stated)).toEqual(imported.map(stated));
  },
);
