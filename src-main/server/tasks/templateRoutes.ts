import { ALGORITHM_TYPES, indicatorsOf } from '@contract/evaluation/scores';
import { toIso } from '@contract/time';
import { z } from 'zod';
import { requirePermission } from '../accounts/permissions';
import type { Users } from '../accounts/users';
import type { Algorithms } from '../algorithms/algorithms';
import { BadInput, data, parse, Refusal, type Answer } from '../http/answers';
import { id, ids, label } from '../http/fields';
import { get, post, type Call, type Route, type Caller } from '../http/route';
import type { Database } from '../store/database';
import type { Folders } from '../store/folders';
import { sweepFiles } from '../store/sweepFiles';
import { pageOf } from './forms';
import type { Submit } from './submit';
import type { Tasks } from './tasks';
import type { Template, Templates } from './templates';

export const NOT_DEPLOYED =
  'The algorithm container for this template has not been deployed and cannot be executed.';
const EXECUTED = 'Execute successfully.';

const createSchema = z.object({ template_name: label, algorithm_id: id, indicator_id: id });
const executeSchema = z.object({ template_id: id, task_name: label });
const trainSchema = z.object({ algorithm_id: id, task_name: label });

interface Dependencies {
  database: Database;
  users: Users;
  algorithms: Algorithms;
  templates: Templates;
  tasks: Tasks;
  folders: Folders;
  submit: Submit;
}

export function templateRoutes(deps: Dependencies): Route[] {
  const { database, users, algorithms, templates, tasks, folders, submit } = deps;

  function templateWire(template: Template): object {
    const algorithm = algorithms.get('id', template.algorithmId);
    return {
      id: template.id,
      template_name: template.name,
      algorithm_type: ALGORITHM_TYPES[algorithm.type].id,
      algorithm_name: algorithm.name,
      indicator: template.indicator ?? '',
      create_person: template.createdBy,
      create_time: toIso(template.createdAt),
    };
  }

  function known(templateId: number): Template {
    const template = templates.find(templateId);
    if (!template) throw new Refusal('Template not exists.');
    return template;
  }

  function list({ query }: Call): Answer {
    const all = templates.all();
    return pageOf(query, all.length, (offset, count) =>
      all.slice(offset, offset + count).map(templateWire),
    );
  }

  function create({ json }: Call, caller: Caller): Answer {
    const form = parse(createSchema, json());
    const algorithm = algorithms.get('id', form.algorithm_id);
    const indicator = indicatorsOf(algorithm.type).find((one) => one.id === form.indicator_id);
    if (!indicator) throw new BadInput("indicator_id must belong to the algorithm's type.");
    templates.add({
      name: form.template_name,
      algorithmId: algorithm.id,
      indicator: indicator.name,
      createdBy: users.nameOf(caller.userId),
    });
    return data(null, 'Create template successfully.');
  }

  async function remove({ json }: Call, caller: Caller): Promise<Answer> {
    const chosen = parse(z.object({ ids }), json()).ids.map(known);
    const held = chosen.flatMap((template) => tasks.of('template_id', template.id));
    if (held.length > 0) requirePermission(caller, 'evaluateData');
    for (const status of ['running', 'waiting']) {
      const busy = chosen.filter((template) =>
        held.some((task) => task.templateId === template.id && task.status === status),
      );
      if (busy.length === 0) continue;
      const names = busy.map(({ name }) => name).join(', ');
      throw new Refusal(`Nothing was deleted. These templates have a ${status} task: ${names}`);
    }
    database.transaction(() => chosen.forEach((one) => templates.remove(one.id)));
    await sweepFiles(database, folders);
    return data(null, 'Delete template successfully');
  }

  function execute({ json }: Call, caller: Caller): Answer {
    const form = json();
    const { template_id, task_name: name } = parse(executeSchema, form);
    const ifUndeployed =
      'The algorithm container used by this template has been deleted and cannot be executed.';
    return data(submit(known(template_id), { name, form, caller, ifUndeployed }), EXECUTED);
  }

  function train({ query: form }: Call, caller: Caller): Answer {
    const { algorithm_id: algorithmId, task_name: name } = parse(trainSchema, form);
    const algorithm = algorithms.get('id', algorithmId);
    if (!algorithm.deployment) throw new Refusal(NOT_DEPLOYED);
    if (!algorithm.isSplit) throw new BadInput('Only a split algorithm can be trained.');
    const taskId = database.transaction(() => {
      const templateId = templates.forTraining(algorithm, users.nameOf(caller.userId));
      return submit(known(templateId), { name, form, caller, ifUndeployed: NOT_DEPLOYED });
    });
    return data(taskId, EXECUTED);
  }

  return [
    get('/getTaskTemplateList', 'algorithmTemplate', list),
    post('/taskTemplateCreate', 'algorithmTemplate', create),
    post('/deleteTaskTemplate', 'algorithmTemplate', remove),
    post('/executeTaskTemplate', 'algorithmTemplate', execute),
    get('/algorithm/trainalgorithm', 'algorithmManagement', train),
  ];
}
