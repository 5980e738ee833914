import { guardedFolder } from '../../../scripts/lib/realStack.mjs';
import { whyNoStack } from './realStack';

/** Gives a test run the folder of its shared stack. Nothing starts until a test asks for it. */
export default function setup() {
  if (process.env.ARENA_TEST_STACK || whyNoStack() !== null) return undefined;
  const { folder, stop } = guardedFolder();
  process.env.ARENA_TEST_STACK = folder;
  return stop;
}
