import { describeFailure, Failure, hasCode } from '@contract/failure';
import type { Clock } from '@contract/time';
import { RunLog } from '../../evaluation/runner/log';
import type { Runner } from '../../evaluation/runner/runner';
import { ActiveWork, publicFailure } from '../activeWork';
import type { Dispatcher } from '../dispatcher';
import type { Datasets } from '../datasets/datasets';
import type { Folders } from '../store/folders';
import type { Executor } from './execute';
import { isActive, type Owner, type Task, type Tasks } from './tasks';

interface Dependencies {
  tasks: Tasks;
  datasets: Datasets;
  folders: Folders;
  runner: Runner;
  executor: Executor;
  dispatcher: Dispatcher;
  now: Clock;
}

/** Starts tasks as they come due, a few at a time. */
export class TaskQueue {
  private readonly work = new ActiveWork(() => this.deps.dispatcher.wake());

  constructor(private readonly deps: Dependencies) {}

  /** Fails what was running when the lab was killed. */
  recover(): void {
    const { tasks } = this.deps;
    for (const { id } of tasks.active().filter(({ status }) => status === 'running')) {
      tasks.setStatus(id, 'failed', { failure: { code: 'run-lab-stopped', params: {} } });
    }
  }

  startDue(): void {
    const { tasks, runner, now } = this.deps;
    this.failUnrecorded();
    const active = tasks.active();
    const time = now();
    const ahead = active.filter(({ status }) => status === 'running');
    for (const task of active) {
      if (this.work.ids.length >= runner.slots) return;
      if (task.status === 'running' || task.dueAt > time) continue;
      if (this.mayStart(task, ahead)) {
        tasks.setStatus(task.id, 'running');
        this.work.start(task.id, (signal) => this.run(task, signal));
      }
      ahead.push(task);
    }
  }

  /** Resolves once the tasks have ended. */
  async interrupt(chosen: Task[]): Promise<void> {
    for (const { id, status } of chosen) {
      if (status === 'waiting') this.deps.tasks.setStatus(id, 'interrupted');
    }
    const ids = chosen.map(({ id }) => id);
    await this.work.end(ids, new Failure('cancelled'));
  }

  interruptAll(owner: Owner, id: number): Promise<void> {
    return this.interrupt(this.deps.tasks.of(owner, id).filter(isActive));
  }

  close(): Promise<void> {
    return this.work.end(this.work.ids, new Failure('run-lab-stopped'));
  }

  /** A run whose end could not be written down would show as running until the next start. */
  private failUnrecorded(): void {
    const { tasks } = this.deps;
    for (const { id, status } of tasks.active()) {
      if (status !== 'running' || this.work.ids.includes(id)) continue;
      tasks.setStatus(id, 'failed', { failure: { code: 'disk-full', params: {} } });
    }
  }

  /** A training has its algorithm to itself, so a test uses the model that was asked for first. */
  private mayStart(task: Task, ahead: Task[]): boolean {
    const { dataset } = task.data;
    const status = dataset && this.deps.datasets.find(dataset.id)?.status;
    if (status === 'waiting' || status === 'running') return false;
    return !ahead.some(
      (other) => other.algorithmId === task.algorithmId && (other.isTraining || task.isTraining),
    );
  }

  private async run(task: Task, signal: AbortSignal): Promise<void> {
    const { tasks, folders, executor } = this.deps;
    const log = new RunLog(folders.taskLog(task.id));
    log.note(`Task ${task.id}, ${task.name}`);
    try {
      const judgement = await folders.scratch((folder) =>
        executor.execute({ task, folder, log, signal }),
      );
      log.note('Finished.');
      tasks.setStatus(task.id, 'finished', { judgement });
    } catch (error) {
      if (hasCode(error, 'cancelled')) {
        log.note('Interrupted.');
        tasks.setStatus(task.id, 'interrupted');
        return;
      }
      const failure = publicFailure(error, folders.root);
      log.note(`Failed. ${describeFailure(failure, 'en')}`);
      tasks.setStatus(task.id, 'failed', { failure });
    }
  }
}
