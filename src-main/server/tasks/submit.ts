import type { Clock } from '@contract/time';
import { requirePermission } from '../accounts/permissions';
import type { Users } from '../accounts/users';
import type { Algorithms } from '../algorithms/algorithms';
import type { Dispatcher } from '../dispatcher';
import { Refusal } from '../http/answers';
import type { Datasets } from '../datasets/datasets';
import type { Caller } from '../http/route';
import type { Windows } from '../telemetry/windows';
import { readRun } from './forms';
import type { Tasks } from './tasks';
import type { Template } from './templates';
import { readVariant } from './variants';

/** Queues a template's task, and gives its id. */
export type Submit = (
  template: Template,
  request: { name: string; form: unknown; caller: Caller; ifUndeployed: string },
) => number;

interface Dependencies {
  users: Users;
  algorithms: Algorithms;
  tasks: Tasks;
  datasets: Datasets;
  windows: Windows;
  dispatcher: Dispatcher;
  now: Clock;
}

export function taskSubmitter(deps: Dependencies): Submit {
  const { users, algorithms, tasks, datasets, windows, dispatcher, now } = deps;
  return ({ id: templateId, algorithmId, indicator }, { name, form, caller, ifUndeployed }) => {
    const isTraining = indicator === null;
    // By any route, this makes a task, and a training replaces a model.
    requirePermission(caller, 'evaluateData');
    if (isTraining) requirePermission(caller, 'algorithmManagement');
    if (!algorithms.get('id', algorithmId).deployment) throw new Refusal(ifUndeployed);
    const run = readRun(datasets, windows, now(), form);
    const createdBy = users.nameOf(caller.userId);
    dispatcher.wake();
    return tasks.add({
      ...run,
      ...readVariant(algorithms, algorithmId, form),
      name,
      algorithmId,
      templateId,
      recordId: null,
      isTraining,
      createdBy,
    });
  };
}
