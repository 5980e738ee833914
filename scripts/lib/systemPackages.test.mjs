import { expect, test } from 'vitest';
import { missingPackages } from './systemPackages.mjs';

test('a package counts when installed or provided, and not when only its settings remain', () => {
  const listing = [
    'installed\tlibnss3\t',
    'installed\tlibasound2t64\tlibother, libasound2 (= 1.2.11)',
    'config-files\txvfb\t',
  ].join('\n');
  expect(missingPackages(['libnss3', 'libasound2', 'xvfb', 'xauth'], listing)).toEqual([
    'xvfb',
    'xauth',
  ]);
});
