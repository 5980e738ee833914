import { describeReason } from '@contract/evidence/evidenceTexts';
import { expect, test } from 'vitest';
import { T0 } from '../../library/testing/exports';
import { storeOf } from '../../library/testing/stores';
import { diagnose } from '../diagnose';
import { between } from '../testing/shop';

/** Two lines a second, up to the tenth minute. */
async function reasonsIn(messageAt, from, to, firstSecond = 0) {
  const logs = Array.from({ length: 1200 }, (_, line) => ({
    time: T0 + line / 2,
    pod: 'web-0',
    message: messageAt(line / 2 >= from && line / 2 < to),
  }));
  const { verdict, suspects } = await diagnose(
    await storeOf({ logs: logs.slice(2 * firstSecond) }),
    {
      window: between(from, to),
      otherWindows: [],
    },
  );
  return [verdict, ...suspects[0].reasons.map((reason) => describeReason(reason, 'en'))];
}

test('a line that turns into an error is an effect, though its pattern stays', async () => {
  const messageAt = (isDown) => `"GET /a HTTP/1.1" ${isDown ? 502 : 200} 17`;
  expect(await reasonsIn(messageAt, 300, 420)).toEqual([
    'effect',
    expect.stringMatching(/^It began to log “.*GET.*” as an error, 120 times a minute\.$/),
  ]);
});

test('a rate counts only the time since the recording began', async () => {
  const messageAt = (isDown) => (isDown ? 'ERROR no database' : 'INFO served');
  expect(await reasonsIn(messageAt, 300, 600, 269)).toContain(
    'The log line “INFO served” fell from 120 to 0 a minute.',
  );
});

test('a rate counts only the time within the window', async () => {
  const messageAt = (isDown) => (isDown ? 'ERROR no database' : 'INFO served');
  expect(await reasonsIn(messageAt, 300, 311)).toContain(
    'It began to log “ERROR no database”, 120 times a minute.',
  );
});
