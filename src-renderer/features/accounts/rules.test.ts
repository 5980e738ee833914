import { expect, test } from 'vitest';
import { NO_VALUES, problemOf } from './rules';

test.each([
  ['username', '  ', 'usernameMissing'],
  ['email', 'someone@example', 'email'],
  ['email', ' someone@example.com ', undefined],
  ['code', '', 'codeMissing'],
  ['password', ' ', undefined],
  ['key', 'abc', 'key'],
  ['key', `${'0a'.repeat(20)}\n`, undefined],
  ['newPassword', 'abcdef1', 'newPassword'],
  ['newPassword', 'abcdefg1', undefined],
  ['newPassword', 'abcdefghijklmn1', undefined],
  ['newPassword', 'abcdefghijklmno1', 'newPassword'],
  ['newPassword', 'abcdefgh', 'newPassword'],
  ['newPassword', '12345678', 'newPassword'],
  ['repeat', 'other', 'repeat'],
])('%s %j has the problem %s', (name, value, problem) => {
  expect(problemOf(name, { ...NO_VALUES, newPassword: 'abcdefg1', [name]: value })).toBe(problem);
});
