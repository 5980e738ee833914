import { environmentLockSchema, type EnvironmentLock } from '@contract/evaluation/environments';
import { Failure } from '@contract/failure';
import LIST_PACKAGES from '../../../resources/python/list_packages.py?raw';
import { hashJson } from '../../storage/hashes';
import { askPython, DEFAULT_INTERPRETER, resolveInterpreter } from '../runner/interpreter';

export interface Environment {
  /** What `Runner.python` takes. */
  interpreter: string;
  /** Equal on any two machines that have the same lock. */
  key: string;
  lock: EnvironmentLock;
}

export const PLATFORM = `${process.platform}-${process.arch}`;

/** Lists the packages that a run on this Python can import. It installs nothing. */
export async function describeEnvironment(command = DEFAULT_INTERPRETER): Promise<Environment> {
  const { executable, version, userBase } = await resolveInterpreter(command);
  const flags = userBase === null ? '-I' : '-E';
  const packages = await askPython([executable, flags], LIST_PACKAGES).catch(() => {
    throw new Failure('interpreter-unusable', { reason: command });
  });
  const lock = environmentLockSchema.parse({
    python: version,
    platform: PLATFORM,
    ...(packages as object),
  });
  return { interpreter: executable, key: hashJson(lock), lock };
}

/** The package that a pin or a conda match spec names. */
export const nameIn = (spec: string): string => /^(?:.*::)?([\w.-]*)/.exec(spec)?.[1] ?? '';

const linesOf = ({ python, platform, conda, pip }: EnvironmentLock): Map<string, string> =>
  new Map([
    ['Python', `Python ${python}`],
    ['platform', platform],
    ...conda.map((pin) => [`conda ${nameIn(pin)}`, pin] as const),
    ...pip.map((pin) => [`pip ${nameIn(pin)}`, pin] as const),
  ]);

/** A line for each difference, such as `numpy==2.1.0 → numpy==2.2.0`. */
export function lockDifferences(wanted: EnvironmentLock, found: EnvironmentLock): string[] {
  const [before, after] = [linesOf(wanted), linesOf(found)];
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((name) => before.get(name) !== after.get(name))
    .map((name) => `${before.get(name) ?? 'none'} → ${after.get(name) ?? 'none'}`);
}
