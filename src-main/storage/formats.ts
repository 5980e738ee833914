import { Failure, toFailureData } from '@contract/failure';
import { readFile } from 'node:fs/promises';
import { z } from 'zod';

type Members = Record<string, unknown>;

/** A kind of JSON document that carries a `formatVersion`. docs/reference/storage.md lists them. */
export interface Format<Content> {
  version: number;
  /** Each gives the version of its key from the one before. Never edit a released step. */
  migrations?: Record<number, (older: Members) => Members>;
  /** The shape of the current version. */
  schema: z.ZodType<Content>;
}

/** For a schema that is used once or twice, which zod would take longer to compile than to run. */
export const JITLESS = { jitless: true };

const versioned = z.looseObject({ formatVersion: z.int().positive() });

/** The content in the current version, or null when it is damaged. Refuses a newer version. */
export function readStored<Content>(
  stored: unknown,
  { version, migrations = {}, schema }: Format<Content>,
  path: string,
): Content | null {
  let document = versioned.safeParse(stored, JITLESS).data;
  if (!document) return null;
  if (document.formatVersion > version) throw new Failure('newer-format', { path });
  for (let next = document.formatVersion + 1; next <= version; next++) {
    const migrate = migrations[next];
    if (!migrate) throw new Error(`No migration leads to version ${next} of ${path}`);
    try {
      document = { ...migrate(document), formatVersion: next };
    } catch {
      // A step may take the older shape for granted, which damage does not keep to.
      return null;
    }
  }
  return schema.safeParse(document, JITLESS).data ?? null;
}

/** Null for a file that is absent or is not JSON. */
export async function readJsonFile(path: string): Promise<unknown> {
  try {
    return JSON.parse(await readFile(path, 'utf8'));
  } catch (error) {
    if (error instanceof SyntaxError || toFailureData(error).code === 'file-missing') return null;
    throw error;
  }
}
