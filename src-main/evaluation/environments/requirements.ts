import { existsSync, statSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import { hashFile } from '../../storage/hashes';

export const REQUIREMENTS_TXT = 'requirements.txt';
/** A conda file comes first, since it often includes the other. */
const FILE_NAMES = ['environment.yml', 'environment.yaml', REQUIREMENTS_TXT];
/** What Python and Git write by themselves, which must not cause a new build. */
const GENERATED = ['.git', '.venv', '__pycache__'];

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();

/** The name of the file from which a package's environment is built. */
export const requirementsFileIn = (packageFolder: string): string | null =>
  FILE_NAMES.find((name) => isFile(join(packageFolder, name))) ?? null;

/** `pip freeze > requirements.txt` writes UTF-16 in Windows PowerShell. */
export async function readRequirements(path: string): Promise<string> {
  const bytes = await readFile(path);
  return new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
}

/** The words that may be paths. A bare word is a package's name, unless it follows an option. */
function pathsIn(text: string): string[] {
  const words = text
    .replace(/(^|\s)#.*/g, ' ')
    .replace(/\[.*?\]|\bfile:/g, '')
    .split(/[\s="';@]+/)
    .filter((word) => word !== '');
  return words.filter(
    (word, index) => /[./\\]/.test(word) || /^--?\w/.test(words[index - 1] ?? ''),
  );
}

async function filesUnder(path: string): Promise<string[]> {
  if (isFile(path)) return [path];
  const files: string[] = [];
  for (const entry of await readdir(path, { withFileTypes: true })) {
    if (GENERATED.includes(entry.name) || !(entry.isFile() || entry.isDirectory())) continue;
    files.push(...(await filesUnder(join(path, entry.name))));
  }
  return files;
}

/**
 * The requirements file and what it names within the package: further lists, wheels and folders.
 * A build sees only these, so nothing else can change its outcome.
 */
export async function buildInputs(packageFolder: string, fileName: string): Promise<string[]> {
  const lists = new Set([join(packageFolder, fileName)]);
  const files = new Set(lists);
  const isInside = (path: string): boolean => relative(packageFolder, path).split(sep)[0] !== '..';
  for (const list of lists) {
    const words = pathsIn(await readRequirements(list)).filter((word) => !isAbsolute(word));
    const paths = words.flatMap((word) => [join(dirname(list), word), join(packageFolder, word)]);
    for (const path of paths.filter((each) => isInside(each) && existsSync(each))) {
      if (isFile(path) && /\.(txt|in)$/.test(path)) lists.add(path);
      for (const file of await filesUnder(path)) files.add(file);
    }
  }
  return [...files].map((file) => relative(packageFolder, file)).sort();
}

export async function hashFiles(folder: string, names: string[]): Promise<string[]> {
  const hashes = [];
  for (const name of names) hashes.push(`${await hashFile(join(folder, name))} ${name}`);
  return hashes;
}
