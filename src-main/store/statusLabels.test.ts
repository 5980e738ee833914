import { afterAll, expect, test } from 'vitest';
import { z } from 'zod';
import { Database } from './database';
import { LABELS_SAY_FAILED, labelsSayFailed } from './statusLabels';

const database = await Database.inMemory('');
afterAll(() => database.close());

test.each([
  [{}, false],
  [{ code: '200' }, false],
  [{ status: '404' }, false],
  [{ status: '5xx' }, true],
  [{ 'http.response.status_code': '503' }, true],
  [{ grpc_code: 'OK' }, false],
  [{ grpc_code: 'Unavailable' }, true],
  [{ response_code: '200', grpc_response_status: '' }, false],
  [{ response_code: '200', grpc_response_status: '14' }, true],
  [{ rpc_grpc_status_code: '0' }, false],
  [{ error_type: '' }, false],
  [{ error_type: 'timeout' }, true],
  [{ 'error.type': 'java.net.UnknownHostException' }, true],
])('the Services tab and the diagnosis both take %j as failed: %s', async (labels, expected) => {
  const { failed } = await database.one(
    `SELECT coalesce(${LABELS_SAY_FAILED}, false) AS failed
     FROM (SELECT ?::VARCHAR AS labels, NULL AS side, NULL AS response_code)`,
    [JSON.stringify(labels)],
    z.object({ failed: z.boolean() }),
  );
  expect([failed, labelsSayFailed(labels)]).toEqual([expected, expected]);
});
