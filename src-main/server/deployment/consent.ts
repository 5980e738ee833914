import type { Database } from '../store/database';

/** The owner's lasting consent to run packages where there is no sandbox. */
export const hasConsent = (database: Database): boolean =>
  Boolean(database.get('SELECT 1 FROM lab WHERE allow_unconfined'));

export function storeConsent(database: Database, allow: boolean): void {
  database.run('UPDATE lab SET allow_unconfined = ?', Number(allow));
}
