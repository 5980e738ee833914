import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, ROOT, SetupError, log } from './run.mjs';

const SOURCE_FOLDERS = ['src-main', 'src-preload', 'src-renderer', 'resources'];
const SOURCE_FILES = ['electron.vite.config.ts', 'package.json', 'package-lock.json'];
const STAMP = join(ROOT, 'out', 'sources.sha256');

/**
 * Every command of a checkout waits for this, and `recursive` would look up each file once more.
 * @param {string} folder
 * @returns {string[]}
 */
const filesIn = (folder) =>
  readdirSync(join(ROOT, folder), { withFileTypes: true }).flatMap((entry) => {
    const name = `${folder}/${entry.name}`;
    return entry.isDirectory() ? filesIn(name) : name.includes('.test.') ? [] : name;
  });

/** @returns {string} */
function fingerprintSources() {
  const inFolders = SOURCE_FOLDERS.flatMap(filesIn);
  const hash = createHash('sha256');
  for (const name of [...SOURCE_FILES, ...inFolders].sort()) {
    const { size, mtimeMs } = statSync(join(ROOT, name));
    hash.update(`${name} ${size} ${mtimeMs}\n`);
  }
  return hash.digest('hex');
}

export function ensureBuild() {
  const fingerprint = fingerprintSources();
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === fingerprint) return;
  log('Building');
  rmSync(STAMP, { force: true });
  const builder = join(ROOT, 'node_modules/electron-vite/bin/electron-vite.js');
  if (!existsSync(builder)) throw new SetupError('The build needs its tools. Run npm ci first.');
  if (!attempt(process.execPath, [builder, 'build', '--logLevel', 'warn'])) {
    throw new SetupError('The build failed.');
  }
  writeFileSync(STAMP, fingerprint);
}
