import { hash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { hashFile, hashJson } from '../../storage/hashes';
import type { ListedFile } from './listFiles';

/** Long enough that no two things in a results folder share one. */
const KEY_LENGTH = 20;

/** Names what is made from these inputs. */
export const keyOf = (inputs: unknown): string => hashJson(inputs).slice(0, KEY_LENGTH);

/** The hash of what `sha256sum` prints for the files. */
export async function hashFiles(files: ListedFile[], signal?: AbortSignal): Promise<string> {
  const lines = [];
  for (const { name, path } of files) lines.push(`${await hashFile(path, signal)}  ${name}\n`);
  return hash('sha256', lines.join(''));
}

/**
 * Covers the built program, and so the built-in algorithms, the readers, the harness and the
 * scoring. A version number would rest on someone remembering to raise it.
 */
export async function hashEngine(jobScript?: string): Promise<string> {
  const folder = jobScript ? dirname(jobScript) : import.meta.dirname;
  const names = (await readdir(folder)).filter((name) => name.endsWith('.js')).sort();
  const hashes = names.map(async (name) => hash('sha256', await readFile(join(folder, name))));
  return hash('sha256', (await Promise.all(hashes)).join());
}
