import type { Bilingual } from '../language';

export const platformFailures = {} as const satisfies Record<string, Bilingual>;
