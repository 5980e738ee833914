import type { Clock } from '@contract/time';
import type { Algorithm } from '../algorithms/algorithms';
import type { TaskData } from '../datasets/datasets';
import type { Dispatcher } from '../dispatcher';
import { BadInput, Refusal } from '../http/answers';
import { STILL_ACTIVE } from '../tasks/taskRoutes';
import { isActive, type Task, type Tasks } from '../tasks/tasks';
import { NOT_DEPLOYED } from '../tasks/templateRoutes';
import { isSameVariant, variantOf, type Variant } from '../tasks/variants';
import type { EvaluationRecord } from './records';

/** The runs in records: one for each algorithm, version and set of parameters. */
export class RecordRuns {
  constructor(
    private readonly tasks: Tasks,
    private readonly dispatcher: Dispatcher,
    private readonly now: Clock,
  ) {}

  /** Without a variant, an algorithm's first run. */
  find(recordId: number, algorithmId: number, variant?: Variant): Task | undefined {
    return this.tasks
      .of('record_id', recordId)
      .find(
        (task) => task.algorithmId === algorithmId && (!variant || isSameVariant(task, variant)),
      );
  }

  /** Queues an algorithm's run in a record, in place of an earlier one of that variant. */
  queue(
    record: EvaluationRecord,
    algorithm: Algorithm,
    { data, createdBy }: { data: TaskData; createdBy: string },
    variant: Variant = variantOf(algorithm),
  ): void {
    if (algorithm.type !== record.type) {
      throw new BadInput(`${algorithm.name} is not of the record's type.`);
    }
    if (!algorithm.deployment) throw new Refusal(NOT_DEPLOYED);
    const earlier = this.find(record.id, algorithm.id, variant);
    if (earlier && isActive(earlier)) throw new Refusal(STILL_ACTIVE);
    if (earlier) this.tasks.remove(earlier.id);
    this.tasks.add({
      name: record.name,
      algorithmId: algorithm.id,
      templateId: null,
      recordId: record.id,
      isTraining: false,
      data,
      dueAt: this.now(),
      seed: record.seed,
      version: variant.version,
      params: variant.params,
      createdBy,
    });
    this.dispatcher.wake();
  }
}
