import type { Bilingual } from '../language';

export const labFailures = {} as const satisfies Record<string, Bilingual>;
