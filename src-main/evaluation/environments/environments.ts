import { constants, existsSync } from 'node:fs';
import { copyFile, mkdir, readdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { EnvironmentLock } from '@contract/evaluation/environments';
import { Failure } from '@contract/failure';
import { hashJson } from '../../storage/hashes';
import { removeTree } from '../runner/files';
import { BUILT_MARKER, DEFAULT_INTERPRETER, resolveInterpreter } from '../runner/interpreter';
import type { Supervision } from '../runner/supervise';
import { buildOnce, discard, finishedIn, sweepAbandoned } from './cache';
import { buildConda, condaPython } from './conda';
import { describeEnvironment, PLATFORM, type Environment } from './lock';
import { buildVenv, venvPython } from './pip';
import { buildInputs, hashFiles, REQUIREMENTS_TXT, requirementsFileIn } from './requirements';

interface Request extends Omit<Supervision, 'limits'> {
  /** The Python on which an environment from requirements.txt is built. */
  python?: string;
  /** Pins every version, to build an earlier environment again. */
  lock?: EnvironmentLock;
  /** For a caller who may not consent: an environment that is not built yet is refused. */
  onlyCached?: boolean;
}

/** Paths within an environment grow long, and Windows and `#!` lines have limits. */
const ENTRY_NAME_LENGTH = 16;

const prefixIn = (attempt: string): string => join(attempt, 'env');

async function copyFiles(names: string[], from: string, to: string): Promise<void> {
  for (const name of names) {
    await mkdir(dirname(join(to, name)), { recursive: true });
    await copyFile(join(from, name), join(to, name), constants.COPYFILE_FICLONE);
  }
}

/** The Python environments built for packages, kept in a folder that processes may share. */
export class Environments {
  constructor(private readonly folder: string) {}

  /**
   * Finds or builds the environment that a package asks for. Installing runs other people's code
   * outside the sandbox, so the caller must have the owner's consent.
   */
  async prepare(packageFolder: string, request: Request): Promise<Environment> {
    const { python = DEFAULT_INTERPRETER, lock, signal, output } = request;
    const fileName = requirementsFileIn(packageFolder);
    if (fileName === null) return describeEnvironment(python);
    const base = fileName === REQUIREMENTS_TXT ? await resolveInterpreter(python) : null;
    const inputs = await buildInputs(packageFolder, fileName);
    const hashes = await hashFiles(packageFolder, inputs);
    const key = hashJson([PLATFORM, base?.executable, base?.version, hashes, lock]);
    const entry = resolve(this.folder, key.slice(0, ENTRY_NAME_LENGTH));
    const describe = (attempt: string): Promise<Environment> =>
      describeEnvironment((base ? venvPython : condaPython)(prefixIn(attempt)));

    const cached = finishedIn(entry);
    if (cached && existsSync(join(prefixIn(cached), BUILT_MARKER))) return describe(cached);
    if (request.onlyCached) throw new Failure('environment-needs-owner');
    if (cached) await discard(entry, cached);

    const finished = await buildOnce(entry, {
      signal,
      onWait: () => output('Waiting for another build of this environment.\n'),
      build: async (attempt) => {
        output(`Building the environment from ${fileName}.\n`);
        await sweepAbandoned(this.folder);
        const [source, prefix] = [join(attempt, 'source'), prefixIn(attempt)];
        await copyFiles(inputs, packageFolder, source);
        const step = { source, fileName, prefix, lock, signal, output };
        await (base ? buildVenv(step, base) : buildConda(step));
        await writeFile(join(prefix, BUILT_MARKER), '');
        await removeTree(source);
      },
    });
    return describe(finished);
  }

  /** Removes all the others. Only for a folder in which nobody is building. */
  async keepOnly(kept: Environment[]): Promise<void> {
    for (const name of await readdir(this.folder).catch(() => [])) {
      // By name, since the folder may have moved.
      if (kept.some(({ interpreter }) => interpreter.includes(name))) continue;
      await removeTree(join(this.folder, name));
    }
  }
}
