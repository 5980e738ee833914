import { expect, test } from 'vitest';
import { hideSecrets } from './hideSecrets';

test.each([
  ['via http://ann:p@ss@proxy:8080/x', 'via http://[hidden]@proxy:8080/x'],
  ['bad eyJhbGciOi.eyJzdWIi.c2ln-_ here', 'bad [hidden] here'],
  ['Authorization: Token abcdefgh12345678', 'Authorization: Token [hidden]'],
  ['{"password":"a \\" b","name":"x"}', '{"password":[hidden],"name":"x"}'],
  ["{'password1': 'a b'}", "{'password1': [hidden]}"],
  ['/login?api_key=abc&page=2', '/login?api_key=[hidden]&page=2'],
  [`no such key ${'0a'.repeat(20)}.`, 'no such key [hidden].'],
])('hides the secret in %s', (text, shown) => {
  expect(hideSecrets(text)).toBe(shown);
});

test('leaves addresses, trace ids and ordinary words alone', () => {
  const text = `The token expired at http://10.0.0.1/api for a@b.test, trace ${'0a'.repeat(16)}`;
  expect(hideSecrets(text)).toBe(text);
});
