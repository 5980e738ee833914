import { join } from 'node:path';
import { Failure, toFailureData } from '@contract/failure';
import logger from 'electron-log/node.js';
import { hideSecrets } from './hideSecrets';

/** Past this the file becomes `arena.old.log`, and the previous old one goes. */
const MAX_FILE_BYTES = 1024 * 1024;
const MAX_ENTRY_LENGTH = 4000;

/** Takes text only, so that no object with a credential in it is ever written out. */
const writer = (level: 'info' | 'warn' | 'error') => (text: string) =>
  logger[level](hideSecrets(text).slice(0, MAX_ENTRY_LENGTH));

export const log = { info: writer('info'), warn: writer('warn'), error: writer('error') };

export function startLog(folder: string): void {
  logger.transports.console.level = false;
  // It would look for a name in the working folder, and write nothing where it finds none.
  logger.transports.file.setAppName('arena');
  logger.transports.file.resolvePathFn = () => join(folder, 'arena.log');
  logger.transports.file.maxSize = MAX_FILE_BYTES;
  logger.transports.file.writeOptions = { flag: 'a', mode: 0o600, encoding: 'utf8' };
}

export const logFile = (): string => logger.transports.file.getFile().path;

/** A failure of normal use takes a line. A programming mistake keeps its stack. */
export function logFailure(subject: string, error: unknown): void {
  const { code, params } = toFailureData(error);
  if (code === 'cancelled') return;
  if (code === 'unexpected' && error instanceof Error)
    log.error(`${subject}: ${String(error.stack)}`);
  else log.warn(`${subject}: ${code}: ${new Failure(code, params).message}`);
}
