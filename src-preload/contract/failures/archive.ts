import type { Bilingual } from '../language';

export const archiveFailures = {} as const satisfies Record<string, Bilingual>;
