import { join } from 'node:path';
import { Environments, type Environment } from '../../evaluation/environments';
import type { Folders } from '../store/folders';
import type { Algorithms, Deployment } from './algorithms';

export const labEnvironments = (folders: Folders): Environments =>
  new Environments(join(folders.root, 'environments'));

/** A version from before the owner's consent has none of its own, and uses the newest's. */
export function environmentOf({ environments }: Deployment, version: number): Environment | null {
  const own = environments?.[version];
  return own === undefined ? (Object.values(environments ?? {}).at(-1) ?? null) : own;
}

/** The deployment once a version's check has passed. */
export const withEnvironment = (
  deployment: Deployment,
  version: number,
  environment: Environment | null,
): Deployment =>
  deployment.environments
    ? { ...deployment, environments: { ...deployment.environments, [version]: environment } }
    : deployment;

/** For a task's log, which outlives the deployment. */
export const environmentText = ({ key, lock }: Environment): string =>
  [`Environment ${key.slice(0, 12)}: Python ${lock.python}`, ...lock.conda, ...lock.pip].join(', ');

/** Removes the environments of deleted algorithms, and those that killed builds left. */
export function sweepEnvironments(algorithms: Algorithms, folders: Folders): Promise<void> {
  const used = algorithms
    .all()
    .flatMap(({ lastDeployment }) => Object.values(lastDeployment?.environments ?? {}));
  return labEnvironments(folders).keepOnly(used.filter((each) => each !== null));
}
