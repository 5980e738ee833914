import { onTestFinished } from 'vitest';
import { startRelay } from './startRelay';

/** A relay until the end of the test. */
export async function relay(admin, handler) {
  const started = await startRelay(admin, handler);
  onTestFinished(started.close);
  return started;
}
