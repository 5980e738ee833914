import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { byDigitMasking, byDrain } from './testing/baselines';
import { groupingAccuracy, madeUpLog } from './testing/madeUpLogs';
import { SYSTEMS } from './testing/systems';
import { templatesOf } from './testing/templatesOf';

const distinctTemplates = (messages) => [...new Set(templatesOf(messages))];
const NAMES = ['alice', 'bob', 'carol', 'dmitri', 'mei', 'olga', 'sam'];

// prettier-ignore
test.each([
  ['took <*> in all', ['took 12ms in all', 'took -1.5 s in all', 'took <1 sec in all']],
  ['sent <*> to <*>', ['sent 5 bytes to 10.0.0.7:443', 'sent 1900 bytes (1.9 KB) to db.example.com:80']],
  ['read <*> on <*>', ['read /etc/hosts on Mon Mar 10 10:00:00 UTC 2025', 'read https://a.io/b on 1 Apr 2025']],
  ['drop [<*>] now', ['drop [] now', 'drop [1] now', 'drop [a1f3, 77, -9] now', 'drop [ant, bee, fly] now']],
  ['denied user=<*> tty=ssh', ['denied user= tty=ssh', 'denied user=root tty=ssh']],
  ['no table "<*>"', ['no table "orders"', 'no table "old users"']],
  ['jk2_init() port <*> ssh2', ['jk2_init() port 22 ssh2', 'jk2_init() port 2222 ssh2']],
  ['run --tag <*>', ['run --tag 1', 'run --tag 2 --tag 3']],
  ['kept <*> file', ['kept 1 file', 'kept 2 files']],
  ['shell for user <*> ended', ['shell for user mei ended', 'shell for user root ended']],
  ['Unknown account <*> from <*>', [...NAMES, ''].map((name) => `Unknown account ${name} from 10.0.0.1`)],
  ['<*> now follows <*> here', NAMES.map((name, at) => `${name} now follows ${NAMES.at(at - 1)} here`)],
  ['用户<*>登录成功', ['张伟', '王芳', '李娜', '欧阳明月', '刘洋', '赵小龙'].map((name) => `用户${name}登录成功`)],
  ['paid <*>', ['paid 5', 'paid 7\n\tat Pay.run']],
  ['cache is warm', ['INFO [main] a.Cache: cache is warm', 'WARN [RPC handler 3] b.Pool: cache is warm']],
  ['discard <*>', [1, 100, 333, 1000].flatMap((count) => ['part_12', 'p_1234567890123456789012'].map((id) => `discard${` ${id}`.repeat(count)}`))],
  ['', ['', '  ']],
])('%j is one template', (template, messages) => {
  expect(distinctTemplates(messages)).toEqual([template]);
});

test.each([
  [['started', 'stopped', 'paused', 'resumed', 'failed'].map((word) => `The backup job ${word}`)],
  [['opened', 'closed'].map((word) => `session ${word} for user root`)],
  [['GET', 'POST', 'PUT', 'DELETE'].map((word) => `10.0.0.1 "${word} /cart HTTP/1.1" code 200`)],
  [['width', 'height', 'depth', 'weight', 'age'].map((word) => `the new box has ${word}=5`)],
  [['jk2_init() took 5', 'jk2_close() took 5']],
  [['event=login user=a1', 'event=logout user=a1']],
  [['订单1创建成功', '订单2取消成功', '订单3支付成功']],
  [['Error reading disk', 'reading disk']],
])('%j stay apart', (messages) => {
  expect(distinctTemplates(messages)).toHaveLength(messages.length);
});

test('the order of the lines does not matter', () => {
  const lines = Object.keys(SYSTEMS).flatMap((name) => madeUpLog(name, { lines: 150 }));
  const messages = lines.map(({ message }) => message);
  expect(templatesOf(messages.toReversed()).reverse()).toEqual(templatesOf(messages));
});

test('any text gets a template', () => {
  const piece = fc.constantFrom(...'[](){}"\'=:,|<*> \n1a.-/中', 'INFO', 'constructor', '\ud800');
  fc.assert(
    fc.property(fc.array(fc.string({ unit: piece, maxLength: 30 })), (messages) => {
      expect(templatesOf(messages).map((one) => typeof one)).toEqual(messages.map(() => 'string'));
    }),
  );
});

describe('on made-up logs', () => {
  const logs = Object.keys(SYSTEMS).map((name) => madeUpLog(name));
  const accuracy = (group, form) => {
    const each = logs.map((lines) => groupingAccuracy(lines, group(lines.map((one) => one[form]))));
    return each.reduce((a, b) => a + b) / each.length;
  };

  test('grouping is more accurate than by masking digits or by Drain', async ({ annotate }) => {
    const [mined, masked, drain] = [templatesOf, byDigitMasking, byDrain].map((group) =>
      accuracy(group, 'message'),
    );
    await annotate(`miner ${mined}, digit masking ${masked}, Drain ${drain}`);
    expect(mined).toBeGreaterThan(0.9);
    expect(mined).toBeGreaterThan(Math.max(masked, drain) + 0.2);
  });

  test('headers cost nothing', () => {
    expect(accuracy(templatesOf, 'raw')).toBeCloseTo(accuracy(templatesOf, 'message'), 2);
  });
});
