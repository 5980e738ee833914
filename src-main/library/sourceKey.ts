import { importOptionsSchema, type ImportOptions } from '@contract/telemetry/archive';
import type { Source } from './source';

/** A store with this key is up to date. */
export const sourceKeyOf = ({ key }: Source, options: ImportOptions): string =>
  key + JSON.stringify(importOptionsSchema.parse(options));
