import type { Algorithm, AlgorithmVersion } from '@contract/evaluation/algorithms';
import type { CallName } from '@contract/calls';

export type ContainerState = 'undeployed' | 'leftover' | 'stopped' | 'deployed';
export type ContainerAction = 'deploy' | 'start' | 'restart' | 'undeploy';
export type AlgorithmAction = ContainerAction | 'trainNow' | 'trainLater' | 'delete';

/** Deploying and deleting also end or remove tasks and templates. */
export const ALGORITHM_READS: CallName[] = [
  'algorithms.list',
  'algorithms.choices',
  'containers.log',
  'templates.list',
  'tasks.list',
];

export function stateOf({ container, hasLeftoverContainer }: Algorithm): ContainerState {
  if (container) return container.running ? 'deployed' : 'stopped';
  return hasLeftoverContainer ? 'leftover' : 'undeployed';
}

export const CONTAINER_ACTIONS: Record<ContainerState, ContainerAction[]> = {
  undeployed: ['deploy'],
  leftover: ['deploy'],
  stopped: ['start', 'undeploy'],
  deployed: ['restart', 'undeploy'],
};

/** Oldest first. A built-in algorithm has none, nor has one on AIOpsArena. */
export const versionsOf = ({ details }: Algorithm): AlgorithmVersion[] =>
  details && !details.builtIn ? details.versions : [];
