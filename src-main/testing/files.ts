import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';

/** A file of the shared material beside the project, or null. Use with `test.skipIf`. */
export function sharedFile(name) {
  const path = resolve('../shared', name);
  return existsSync(path) ? path : null;
}

/** An empty folder that is removed when the running test ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'arena-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
