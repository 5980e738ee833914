import { variantChoiceSchema, type VariantChoice } from '@contract/evaluation/parameters';
import {
  indicatorsOf,
  type AlgorithmType,
  type Judgement,
  type ScoreMode,
} from '@contract/evaluation/scores';
import { z } from 'zod';
import { medalBoard } from '../../evaluation/scoring';
import type { Users } from '../accounts/users';
import type { Algorithms } from '../algorithms/algorithms';
import { choiceWire } from '../algorithms/wire';
import { BadInput, data, parse, type Answer } from '../http/answers';
import { algorithmType, id, ids, label, optional, typeWithId } from '../http/fields';
import { get, post, type Call, type Route, type Caller } from '../http/route';
import type { Database } from '../store/database';
import type { Folders } from '../store/folders';
import { sweepFiles } from '../store/sweepFiles';
import { seed } from '../tasks/forms';
import type { TaskQueue } from '../tasks/queue';
import { isActive, type Tasks } from '../tasks/tasks';
import { jsonField, variantsOf, type Variant } from '../tasks/variants';
import { runWire, scoresWire } from '../tasks/wire';
import type { Datasets } from '../datasets/datasets';
import { medalEntries, rowLabels, rowPlacings, type RecordRow } from './recordRows';
import type { RecordRuns } from './recordRuns';
import type { EvaluationRecord, Records } from './records';
import type { Starter } from './starter';

const mode = z.enum(['textbook', 'reference']).default('textbook');
const listSchema = z.object({ algorithm_type: optional(id), mode });
const entrantsSchema = z.object({
  algorithm_list: ids,
  /** By algorithm id. */
  variants: jsonField(z.record(z.string(), variantChoiceSchema)),
});
const createSchema = entrantsSchema.extend({
  record_name: label,
  algorithm_type: algorithmType,
  dataset: id,
  seed,
});

interface Entrant extends Variant {
  algorithmId: number;
}

interface Row extends RecordRow {
  judgement: Judgement | null;
}

interface Dependencies {
  database: Database;
  users: Users;
  algorithms: Algorithms;
  tasks: Tasks;
  datasets: Datasets;
  records: Records;
  folders: Folders;
  queue: TaskQueue;
  runs: RecordRuns;
  starter: Starter;
}

export function recordRoutes(deps: Dependencies): Route[] {
  const { database, users, algorithms, tasks, datasets, records, folders, queue, runs, starter } =
    deps;

  function rowsOf(record: EvaluationRecord, scoreMode: ScoreMode): Row[] {
    return tasks.of('record_id', record.id).map((task) => {
      const judgement = tasks.judgementOf(task.id);
      // Trivial alarms keep their scores, but get no place.
      const byIndicator = judgement && !judgement.trivial ? judgement.scores[scoreMode] : {};
      const algorithm = algorithms.atVersion(task.algorithmId, task.version);
      return { algorithm, byIndicator, task, judgement };
    });
  }

  /** As on the platform, no type or an unknown one gives an empty list. */
  const listing =
    (items: (type: AlgorithmType, scoreMode: ScoreMode) => object[]) =>
    ({ query }: Call): Answer => {
      const form = parse(listSchema, query);
      const type = typeWithId(form.algorithm_type);
      return data(type ? items(type, form.mode) : []);
    };

  const recordsOf = (type: AlgorithmType): EvaluationRecord[] =>
    records.all().filter((record) => record.type === type);

  const deployed = listing((type) =>
    algorithms
      .all()
      .filter((one) => one.type === type && one.deployment)
      .map(choiceWire),
  );

  const medals = listing((type, scoreMode) => {
    const ofType = algorithms.all().filter((one) => one.type === type);
    const rows = recordsOf(type).map((record) => medalEntries(type, rowsOf(record, scoreMode)));
    return medalBoard(type, ofType, rows).map(({ algorithmName, byIndicator }) => ({
      algorithm: algorithmName,
      ...byIndicator,
    }));
  });

  const summaries = listing((type) =>
    recordsOf(type).map((record) => {
      const entered = tasks.of('record_id', record.id);
      const unscored = entered.filter(({ status }) => status !== 'finished');
      const active = unscored.filter(isActive).length;
      return {
        record_name: record.name,
        record_id: record.id,
        dataset: datasets.get(record.datasetId).name,
        algorithm_list: [...new Set(entered.map(({ algorithmId }) => algorithmId))].join(),
        run_count: entered.length,
        dataset_id: record.datasetId,
        runs: { active, failed: unscored.length - active },
      };
    }),
  );

  function results({ query }: Call): Answer {
    const form = parse(z.object({ record_id: id, mode }), query);
    const record = records.get(form.record_id);
    const rows = rowsOf(record, form.mode);
    const placings = rowPlacings(record.type, rows);
    const labels = rowLabels(rows);
    return data(
      rows.map(({ algorithm, task, judgement }, index) => {
        const scores = (judgement ? indicatorsOf(record.type) : []).map((one): [string, object] => [
          one.name,
          scoresWire(one, judgement?.scores[form.mode][one.name]),
        ]);

        return {
          algorithm: String(algorithm.id),
          ...Object.fromEntries(scores),
          details: { ...runWire(task, algorithm, judgement), label: labels[index] },
          placings: placings[index],
        };
      }),
    );
  }

  function entrantsOf(form: z.infer<typeof entrantsSchema>): Entrant[] {
    const choices: Record<string, VariantChoice | undefined> = form.variants ?? {};
    if (Object.keys(choices).some((key) => !form.algorithm_list.map(String).includes(key))) {
      throw new BadInput('variants names an algorithm that algorithm_list lacks.');
    }
    return form.algorithm_list.flatMap((algorithmId) =>
      variantsOf(algorithms, algorithmId, choices[algorithmId]).map((one) => ({
        ...one,
        algorithmId,
      })),
    );
  }

  /** Queues all of the runs or none. */
  function enter(record: EvaluationRecord, entrants: Entrant[], caller: Caller): Answer {
    const run = {
      data: datasets.readyData(record.datasetId),
      createdBy: users.nameOf(caller.userId),
    };
    database.transaction(() => {
      for (const one of entrants)
        runs.queue(record, algorithms.get('id', one.algorithmId), run, one);
    });
    return data(null);
  }

  function create({ query }: Call, caller: Caller): Answer {
    const form = parse(createSchema, query);
    return database.transaction(() => {
      const record = records.add({
        name: form.record_name,
        type: form.algorithm_type,
        datasetId: datasets.get(form.dataset).id,
        seed: form.seed ?? 0,
      });
      return enter(record, entrantsOf(form), caller);
    });
  }

  function add({ query }: Call, caller: Caller): Answer {
    const form = parse(entrantsSchema.extend({ record_id: id }), query);
    const record = records.get(form.record_id);
    const fresh = entrantsOf(form).filter((one) => !runs.find(record.id, one.algorithmId, one));
    if (fresh.length === 0) throw new BadInput('The record has these algorithms already.');
    return enter(record, fresh, caller);
  }

  async function reevaluate({ query }: Call, caller: Caller): Promise<Answer> {
    const form = parse(z.object({ record_id: id, algorithm: id, task_id: optional(id) }), query);
    const record = records.get(form.record_id);
    const earlier = tasks
      .of('record_id', record.id)
      .filter(
        (task) => task.algorithmId === form.algorithm && task.id === (form.task_id ?? task.id),
      );
    if (earlier.length === 0) throw new BadInput('The record does not have this algorithm.');
    const answer = enter(record, earlier, caller);
    await sweepFiles(database, folders);
    return answer;
  }

  async function remove({ json }: Call): Promise<Answer> {
    const record = records.get(parse(z.object({ id }), json()).id);
    const interrupted = queue.interruptAll('record_id', record.id);
    records.remove(record.id);
    await interrupted;
    await sweepFiles(database, folders);
    return data(null);
  }

  function fillStarter({ json }: Call, caller: Caller): Answer {
    parse(z.object({}), json());
    return data(database.transaction(() => starter.fill(users.nameOf(caller.userId))));
  }

  return [
    get('/leaderboard/getalgorithms', 'rankings', deployed),
    get('/leaderboard/getallmedals', 'rankings', medals),
    get('/leaderboard/getallrecords', 'rankings', summaries),
    get('/leaderboard/queryrecorddata', 'rankings', results),
    // Guests have `rankings`, and may only read.
    get('/leaderboard/createrecord', 'evaluateData', create),
    get('/leaderboard/addnewalgorithm', 'evaluateData', add),
    get('/leaderboard/reevaluation', 'evaluateData', reevaluate),
    post('/leaderboard/deleterecord', 'evaluateData', remove),
    post('/leaderboard/starter', 'evaluateData', fillStarter),
  ];
}
