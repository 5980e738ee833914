import { ALGORITHM_TYPE_KEYS, ALGORITHM_TYPES } from '@contract/evaluation/scores';
import type { Clock } from '@contract/time';
import { scenarioWindow } from '../../evaluation/jobs/windows';
import type { Algorithm, Algorithms } from '../algorithms/algorithms';
import type { Dispatcher } from '../dispatcher';
import { isActive, type Tasks } from '../tasks/tasks';
import type { Templates } from '../tasks/templates';
import { variantOf } from '../tasks/variants';
import type { Datasets, TaskData } from '../datasets/datasets';
import type { RecordRuns } from './recordRuns';
import type { Records } from './records';

const RECORD_NAME = 'starter';

type StoredData = TaskData & { dataset: NonNullable<TaskData['dataset']> };

/** Tasks on it wait in the queue until it is collected. */
function starterData(
  datasets: Datasets,
  scenario: 'training' | 'test',
  createdBy: string,
): StoredData {
  const { range } = scenarioWindow(scenario);
  const name = `starter-${scenario} (simulated)`;
  const known = datasets
    .all()
    .find(({ source }) => source.origin === 'starter' && source.scenario === scenario);
  if (known?.status === 'failed') datasets.setStatus(known.id, 'waiting');
  const id = known?.id ?? datasets.add(name, { origin: 'starter', range, scenario }, createdBy);
  return { range, dataset: { id, name }, simulated: true };
}

interface Dependencies {
  algorithms: Algorithms;
  templates: Templates;
  tasks: Tasks;
  datasets: Datasets;
  records: Records;
  runs: RecordRuns;
  dispatcher: Dispatcher;
  now: Clock;
}

/** The leaderboard that a new lab can start with. */
export class Starter {
  constructor(private readonly deps: Dependencies) {}

  /** Gives each type a record of the built-in algorithms. A second call adds only what is missing. */
  fill(createdBy: string): object {
    const { algorithms, datasets, records, runs, dispatcher } = this.deps;
    const data = starterData(datasets, 'test', createdBy);
    const datasetId = data.dataset.id;
    const builtIns = algorithms.all().filter((one) => one.builtIn && one.deployment);
    const filled = ALGORITHM_TYPE_KEYS.map((type) => {
      const record =
        records
          .all()
          .find(
            (one) => one.datasetId === datasetId && one.type === type && one.name === RECORD_NAME,
          ) ?? records.add({ name: RECORD_NAME, type, datasetId, seed: 0 });
      for (const algorithm of builtIns.filter((one) => one.type === type)) {
        const earlier = runs.find(record.id, algorithm.id);
        if (earlier && (isActive(earlier) || earlier.status === 'finished')) continue;
        this.trainIfNeeded(algorithm, createdBy);
        runs.queue(record, algorithm, { data, createdBy });
      }
      return { record_id: record.id, algorithm_type: ALGORITHM_TYPES[type].id };
    });
    dispatcher.wake();
    return { dataset_id: datasetId, records: filled };
  }

  /** A model that the user trained, or is training, stays. */
  private trainIfNeeded(algorithm: Algorithm, createdBy: string): void {
    const { tasks, templates, datasets, now } = this.deps;
    if (!algorithm.isSplit || algorithm.model) return;
    const earlier = tasks.of('algorithm_id', algorithm.id);
    if (earlier.some((task) => task.isTraining && isActive(task) && task.dueAt <= now())) return;
    tasks.add({
      ...variantOf(algorithm),
      name: 'starter training',
      algorithmId: algorithm.id,
      templateId: templates.forTraining(algorithm, createdBy),
      recordId: null,
      isTraining: true,
      data: starterData(datasets, 'training', createdBy),
      dueAt: now(),
      seed: 0,
      createdBy,
    });
  }
}
