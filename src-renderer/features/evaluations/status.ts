import type { TaskInfo, TaskStatus } from '@contract/evaluation/tasks';
import { PATHS } from '../../ui/links';

export const isActive = (status: TaskStatus): boolean =>
  status === 'waiting' || status === 'running';

/** AIOpsArena gives no status here, so a task without an outcome may still get one. */
export function mayChange({ details, indicator, scores, cost }: TaskInfo): boolean {
  if (details) return isActive(details.status);
  return indicator ? scores === null : cost === null;
}

export const resultLink = (taskId: number): string => `${PATHS.evaluation}?id=${taskId}`;
