import { protocol } from 'electron';

export const SCHEME = 'arena';

/** The page has a scheme of its own, since under file: its CSP would trust every file on the disk. */
export function declareAppScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}
