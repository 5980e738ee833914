import { z } from 'zod';
import { readOutput } from '../../evaluation/runner/files';
import { readLog } from '../../evaluation/runner/log';
import type { Algorithms } from '../algorithms/algorithms';
import { BadInput, data, parse, Refusal, relayed, type Answer } from '../http/answers';
import { id, ids, optional, whole } from '../http/fields';
import { get, post, type Call, type Route, type Caller } from '../http/route';
import type { Database } from '../store/database';
import type { Folders } from '../store/folders';
import { sweepFiles } from '../store/sweepFiles';
import { pageOf } from './forms';
import type { TaskQueue } from './queue';
import type { Submit } from './submit';
import { isActive, type Status, type Task, type Tasks } from './tasks';
import type { Template, Templates } from './templates';
import { taskInfoWire, taskRowWire } from './wire';

export const STILL_ACTIVE = 'Task has not started or is currently running!';
const UNKNOWN_TASK = 'TaskExecute matching query does not exist.';
const INTERRUPT_FAILED = 'Interrupt failed:';

const ENDED: Partial<Record<Status, string>> = {
  finished: 'Task has been completed!',
  interrupted: 'Task has been interrupted!',
  failed: 'Task execution failed!',
};

const readSchema = z.object({ id: optional(id), offset: optional(whole()) });

interface Dependencies {
  database: Database;
  algorithms: Algorithms;
  templates: Templates;
  tasks: Tasks;
  folders: Folders;
  queue: TaskQueue;
  submit: Submit;
}

export function taskRoutes(deps: Dependencies): Route[] {
  const { database, algorithms, templates, tasks, folders, queue, submit } = deps;

  function known(taskId: number | undefined, ifUnknown = 'Task not exists.'): Task {
    const task = taskId === undefined ? undefined : tasks.find(taskId);
    if (!task) throw new Refusal(ifUnknown);
    return task;
  }

  const templateOf = ({ templateId }: Task): Template | undefined =>
    templateId === null ? undefined : templates.find(templateId);

  function list({ query }: Call): Answer {
    return pageOf(query, tasks.listedCount(), (offset, count) =>
      tasks
        .page(offset, count)
        .map((task) => taskRowWire(task, algorithms.get('id', task.algorithmId))),
    );
  }

  function info({ query }: Call): Answer {
    const task = known(parse(readSchema, query).id);
    const algorithm = algorithms.atVersion(task.algorithmId, task.version);
    const indicator = templateOf(task)?.indicator ?? null;
    return data(taskInfoWire(task, algorithm, indicator, tasks.judgementOf(task.id)));
  }

  async function log({ query }: Call): Promise<Answer> {
    const form = parse(readSchema, query);
    const task = known(form.id);
    const { text, next, atEnd } = await readLog(folders.taskLog(task.id), form.offset ?? 0);
    return data({ text, next, done: atEnd && !isActive(task) });
  }

  async function predictions({ query }: Call): Promise<Answer> {
    const text = await readOutput(folders.predictions(known(parse(readSchema, query).id).id));
    if (text === null) throw relayed({ code: 'run-no-predictions', params: {} });
    return data({ text });
  }

  function again({ json }: Call, caller: Caller): Answer {
    const form = json();
    const task = known(parse(z.object({ task_id: id }), form).task_id);
    if (isActive(task)) throw new Refusal(STILL_ACTIVE);
    const template = templateOf(task);
    if (!template) throw new BadInput('The run of a record is repeated by re-evaluating it.');
    const ifUndeployed =
      'The algorithm container for the task template has been deleted, cannot execute again';
    submit(template, { name: task.name, form, caller, ifUndeployed });
    return data(null, 'Re-execution successful!');
  }

  async function stop({ json }: Call): Promise<Answer> {
    const task = known(parse(z.object({ id }), json()).id, INTERRUPT_FAILED + UNKNOWN_TASK);
    const ended = ENDED[task.status];
    if (ended) throw new BadInput(ended);
    await queue.interrupt([task]);
    return data(null, 'Interrupt successfully.');
  }

  async function remove({ json }: Call): Promise<Answer> {
    const chosen = parse(z.object({ ids }), json()).ids.map((one) => known(one, UNKNOWN_TASK));
    if (chosen.some(({ recordId }) => recordId !== null)) {
      throw new BadInput('The run of a record is deleted with its record.');
    }
    if (chosen.some(({ status }) => status === 'running')) {
      throw new Refusal('A running task cannot be deleted.');
    }
    database.transaction(() => chosen.forEach((task) => tasks.remove(task.id)));
    await sweepFiles(database, folders);
    return data(null, 'Delete successfully.');
  }

  return [
    get('/getTaskExecuteList', 'evaluateData', list),
    get('/getTaskExecuteInfo', 'evaluateData', info),
    get('/getTaskExecuteLog', 'evaluateData', log),
    get('/getTaskExecutePredictions', 'evaluateData', predictions),
    post('/executeTaskAgain', 'evaluateData', again),
    { ...post('/stopExecuteTask', 'evaluateData', stop), failurePrefix: INTERRUPT_FAILED },
    post('/deleteExecuteTask', 'evaluateData', remove),
  ];
}
