import { TUTORIALS } from '../scripts/testing/manual.mjs';
import { test } from './support/app';
import { followPage } from './support/reader';

test.skip(process.platform !== 'linux', 'Only on Linux can a terminal be without a display');

for (const page of TUTORIALS) {
  test(`${page} works word for word`, ({ scratch }) =>
    followPage(page, { scratch, root: process.cwd(), launcher: 'scripts/arena.mjs' }));
}
