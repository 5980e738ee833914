import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { T0, writeExportZip } from '../src-main/library/testing/exports';
import { expect, test } from './support/app';
import { arena, SAMPLE } from './support/cli';

const LOGS = [
  { id: 'c', time: T0 + 2, pod: 'cartservice-0', message: 'pay \x1b[31mfailed\n\tat 100%' },
  { id: 'a', time: T0, message: 'severity:info,message:order 17 placed' },
  { id: 'b', time: T0 + 1.5, pod: 'frontend-1', message: 'severity:error,message:Pay failed' },
  { id: 'd', time: T0 + 3, message: 'severity:info,message:order 18 placed' },
];

test('arena logs filters, counts and prints rows', async ({ scratch }) => {
  const zip = await writeExportZip(join(scratch, 'data.zip'), { logs: LOGS });
  const logs = (...flags) => arena(['logs', zip, ...flags], { home: join(scratch, 'home') });
  const records = async (...flags) =>
    (await logs('--json', ...flags)).stdout
      .split('\n')
      .flatMap((line) => (line ? JSON.parse(line) : []));
  const ids = async (...flags) => (await records(...flags)).map(({ id }) => id).join('');

  const unstated = { traceId: null, spanId: null, node: null, namespace: null, attributes: {} };
  expect(await records('--grep', 'PAY failed')).toEqual([
    {
      time: '2025-03-01T10:00:01.500Z',
      pod: 'frontend-1',
      message: LOGS[2].message,
      level: 'error',
      id: 'b',
      service: 'frontend',
      ...unstated,
    },
    {
      time: '2025-03-01T10:00:02.000Z',
      pod: 'cartservice-0',
      message: 'pay failed\n\tat 100%',
      level: null,
      id: 'c',
      service: 'cartservice',
      ...unstated,
      raw: LOGS[0].message,
    },
  ]);
  expect(await ids('--query', 'level:error OR (order -17)', '--service', 'frontend')).toBe('bd');
  expect(await logs('--query', 'user.id:7', '--count')).toMatchObject({
    stdout: '0\n',
    stderr: expect.stringContaining('Nothing in this range has the field user.id.'),
  });
  expect(await logs('--query', 'pay AND')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('position 5'),
  });
  expect((await logs('--grep', '%')).stdout).toBe(
    '2025-03-01T10:00:02.000Z  cartservice-0  pay failed at 100%\n',
  );
  expect(await ids('--regex', '--grep', 'order \\d+', '--exclude', '1[8]')).toBe('a');
  expect(await ids('--pod', 'frontend-1', '--pod', 'cartservice-0')).toBe('bc');
  expect(await ids('--service', 'frontend', '--level', 'info')).toBe('ad');
  expect(await ids('--from', '2025-03-01T10:00:01.500Z', '--to', `${T0 + 2}`)).toBe('bc');
  expect((await records('--patterns'))[0]).toMatchObject({
    pattern: 'severity:info,message:order <*> placed',
    count: 2,
  });
  expect(await logs('--count')).toEqual({ code: 0, stdout: '4\n', stderr: '' });
  expect(await logs('--grep', 'absent')).toEqual({ code: 0, stdout: '', stderr: '' });

  expect(await logs('--regex', '--grep', '(pay')).toEqual({
    code: 1,
    stdout: '',
    stderr: 'arena: The regular expression is not valid: missing ): (pay\n',
  });
  expect(await logs('--from', '2', '--to', '1')).toMatchObject({ code: 2, stdout: '' });
  expect(await logs('--level', 'loud')).toMatchObject({ code: 2, stdout: '' });
});

test('arena patterns gives each row a template, even where dates are unclear', async ({
  scratch,
}) => {
  const path = join(scratch, 'app.log');
  const lines = ['a.Pool: took 5 ms', 'a.Pool: stopped', 'b.Cache: took 2 s', 'b.Cache: took 2 s'];
  writeFileSync(path, lines.map((line) => `03/04/25 10:00:00 INFO ${line}\n`).join(''));
  const run = (...args) => arena([...args, path], { home: join(scratch, 'home') });

  const { stdout, stderr } = await run('patterns', '--assign', '--json');
  expect(JSON.parse(stdout)).toEqual({
    patterns: [
      { id: 1, template: 'took <*>', count: 3 },
      { id: 2, template: 'stopped', count: 1 },
    ],
    assignments: [1, 2, 1, 1],
    unmined: 0,
  });
  expect(stderr).toContain('They were read day first');
  expect(await run('logs')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--date-order'),
  });
  expect((await run('patterns', '--date-order', 'month-first')).stdout).toBe(
    'Id  Rows  Pattern\n 1     3  took <*>\n 2     1  stopped\n',
  );
});

test('arena logs counts the real sample', async ({ scratch }) => {
  test.skip(!SAMPLE, 'The real sample is absent');
  const count = async (...flags) =>
    (await arena(['logs', SAMPLE, '--count', ...flags], { home: join(scratch, 'home') })).stdout;
  expect(await count()).toBe('49323\n');
  expect(await count('--grep', 'panic serving')).toBe('748\n');
});
