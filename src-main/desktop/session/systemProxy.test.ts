import { expect, test } from 'vitest';
import { proxyUrlOf } from './systemProxy';

test.each([
  ['DIRECT', undefined],
  ['DIRECT;PROXY proxy.example:3128', undefined],
  ['PROXY proxy.example:3128; DIRECT', 'http://proxy.example:3128'],
  ['HTTPS proxy.example:443', 'https://proxy.example:443'],
])('%s gives %s', (rule, url) => {
  expect(proxyUrlOf(rule)).toBe(url);
});
