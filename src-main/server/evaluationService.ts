import { resolve } from 'node:path';
import type { Clock } from '@contract/time';
import { Runner, type RunnerOptions } from '../evaluation/runner/runner';
import type { Users } from './accounts/users';
import { Algorithms } from './algorithms/algorithms';
import { catalogRoutes } from './deployment/catalogRoutes';
import { hasConsent } from './deployment/consent';
import { containerRoutes } from './deployment/containerRoutes';
import { DeployChecks } from './deployment/deployChecks';
import { sweepEnvironments } from './algorithms/environments';
import { packageRoutes } from './deployment/packageRoutes';
import { Dispatcher } from './dispatcher';
import type { Route } from './http/route';
import { Collector } from './datasets/collector';
import { datasetRoutes } from './leaderboard/datasetRoutes';
import { Datasets } from './datasets/datasets';
import { recordRoutes } from './leaderboard/recordRoutes';
import { RecordRuns } from './leaderboard/recordRuns';
import { Records } from './leaderboard/records';
import { Starter } from './leaderboard/starter';
import type { Database } from './store/database';
import { Folders } from './store/folders';
import { sweepFiles } from './store/sweepFiles';
import { sweepReplaced } from './sweepReplaced';
import { Executor } from './tasks/execute';
import { TaskQueue } from './tasks/queue';
import { taskSubmitter } from './tasks/submit';
import { taskRoutes } from './tasks/taskRoutes';
import { Tasks } from './tasks/tasks';
import { templateRoutes } from './tasks/templateRoutes';
import { Templates } from './tasks/templates';
import type { Windows } from './telemetry/windows';

/** The side of the lab that runs algorithms. */
export interface EvaluationService {
  routes: Route[];
  /** Clears up after the last run of the lab. */
  recover(): Promise<void>;
  start(): void;
  close(): Promise<void>;
}

interface Dependencies {
  database: Database;
  users: Users;
  windows: Windows;
  now: Clock;
}

export function createEvaluationService(
  { database, users, windows, now }: Dependencies,
  options: RunnerOptions,
): EvaluationService {
  const algorithms = new Algorithms(database);
  const templates = new Templates(database, now);
  const tasks = new Tasks(database, now);
  const datasets = new Datasets(database, now);
  const records = new Records(database);

  const folders = new Folders(resolve(options.dataDir));
  const runner = new Runner(options, () => hasConsent(database));
  const checks = new DeployChecks(runner, folders);
  const dispatcher = new Dispatcher();
  const executor = new Executor({ algorithms, tasks, datasets, folders, runner, windows, now });
  const queue = new TaskQueue({ tasks, datasets, folders, runner, executor, dispatcher, now });
  const collector = new Collector({ datasets, folders, runner, windows, dispatcher });
  const submit = taskSubmitter({ users, algorithms, tasks, datasets, windows, dispatcher, now });
  const runs = new RecordRuns(tasks, dispatcher, now);
  const starter = new Starter({
    algorithms,
    templates,
    tasks,
    datasets,
    records,
    runs,
    dispatcher,
    now,
  });

  return {
    routes: [
      ...catalogRoutes(algorithms, runner, checks, folders),
      ...packageRoutes({ database, algorithms, templates, tasks, folders, queue, checks, now }),
      ...containerRoutes({ database, algorithms, tasks, folders, runner, queue, checks }),
      ...templateRoutes({ database, users, algorithms, templates, tasks, folders, submit }),
      ...taskRoutes({ database, algorithms, templates, tasks, folders, queue, submit }),
      ...datasetRoutes({
        database,
        users,
        datasets,
        records,
        tasks,
        folders,
        windows,
        collector,
        dispatcher,
        now,
      }),
      ...recordRoutes({
        database,
        users,
        algorithms,
        tasks,
        datasets,
        records,
        folders,
        queue,
        runs,
        starter,
      }),
    ],
    async recover() {
      algorithms.registerBuiltIns();
      queue.recover();
      await folders.sweep('scratch', []);
      await sweepFiles(database, folders);
      await sweepEnvironments(algorithms, folders);
      await sweepReplaced(algorithms, datasets, folders);
    },
    start: () => dispatcher.start([collector, queue]),
    async close() {
      dispatcher.stop();
      await Promise.all([queue.close(), collector.close(), checks.close(), runner.close()]);
    },
  };
}
