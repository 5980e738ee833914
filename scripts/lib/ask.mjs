import { closeSync, openSync, readSync } from 'node:fs';
import { isatty } from 'node:tty';

/**
 * Asks on a terminal, where Enter means yes. Anywhere else nobody could answer, so it is yes.
 * @param {string} question
 * @returns {boolean}
 */
export function confirm(question) {
  if (!isatty(0) || !isatty(2) || process.env.CI) return true;
  process.stderr.write(`${question}\n[Y/n] `);
  // Opened afresh, since a parent may have left stdin in a mode in which a read does not wait.
  const terminal = openSync('/dev/stdin', 'r');
  try {
    const line = Buffer.alloc(1024);
    return /^\s*(y|yes)?\s*\n/i.test(line.toString('utf8', 0, readSync(terminal, line)));
  } finally {
    closeSync(terminal);
  }
}
