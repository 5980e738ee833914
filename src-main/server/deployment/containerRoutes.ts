import { randomBytes } from 'node:crypto';
import { isAbsolute } from 'node:path';
import { TIME_LIMIT } from '@contract/evaluation/algorithms';
import { PROCESS_LIMIT } from '@contract/evaluation/limits';
import { runnerFailures } from '@contract/evaluation/runnerFailures';
import { Failure, type FailureCode } from '@contract/failure';
import { bytesOf, SIZE, SIZE_RULE } from '@contract/evaluation/sizes';
import { z } from 'zod';
import { DEFAULT_INTERPRETER } from '../../evaluation/runner/interpreter';
import { readLogEnd } from '../../evaluation/runner/log';
import type { Runner } from '../../evaluation/runner/runner';
import { requirePermission } from '../accounts/permissions';
import { publicFailure } from '../activeWork';
import {
  BadInput,
  data,
  parse,
  PERMISSION_DENIED,
  Refusal,
  relayed,
  type Answer,
} from '../http/answers';
import { id, optional, whole } from '../http/fields';
import { get, post, type Call, type Route, type Caller } from '../http/route';
import type { Database } from '../store/database';
import type { Folders } from '../store/folders';
import type { TaskQueue } from '../tasks/queue';
import { isActive, type Tasks } from '../tasks/tasks';
import type { Algorithm, Deployment, Algorithms } from '../algorithms/algorithms';
import { storeConsent } from './consent';
import type { DeployChecks } from './deployChecks';
import { withEnvironment } from '../algorithms/environments';
import { namedSchema } from './packageRoutes';
import { runnerWire } from '../algorithms/wire';

const START_FAILED = 'Container start failed. ';
const MAX_LOGGED_TASKS = 10;

const size = z.string().regex(SIZE, SIZE_RULE.en).transform(bytesOf);

const startSchema = namedSchema.extend({
  cpu_count: whole(1, 1024),
  mem_limit: size,
  disk_limit: optional(size),
  process_limit: optional(whole(PROCESS_LIMIT.min, PROCESS_LIMIT.max)),
  build_environment: optional(z.boolean()),
  time_limit: optional(whole(TIME_LIMIT.min, TIME_LIMIT.max)),
  interpreter: optional(z.string().max(1000).refine(isAbsolute, 'must be a full path')),
});
const logSchema = z.object({ id: optional(id), line_num: optional(whole(1)) });

/** Clients recognise these, and take the rest of the message as the reason. */
const REASON_PREFIXES: Partial<Record<FailureCode, string>> = {
  'module-missing': 'Missing module:',
  'interpreter-unusable': 'Unusable interpreter:',
  'package-lacks': 'The package lacks',
  'package-broken': 'The package does not load:',
};

function refusalOf(failure: Failure, dataDir: string): Refusal {
  if (['cancelled', 'disk-full'].includes(failure.code) || failure.code in runnerFailures) {
    return relayed(publicFailure(failure, dataDir));
  }
  if (failure.code === 'run-needs-consent') {
    return new Refusal("Running without a sandbox needs the owner's consent.");
  }
  const prefix = REASON_PREFIXES[failure.code];
  const reason = prefix
    ? `${prefix} ${String(failure.params.reason)}`
    : `The package does not load: ${failure.message}`;
  return new Refusal(START_FAILED + reason);
}

interface Dependencies {
  database: Database;
  algorithms: Algorithms;
  tasks: Tasks;
  folders: Folders;
  runner: Runner;
  queue: TaskQueue;
  checks: DeployChecks;
}

export function containerRoutes(deps: Dependencies): Route[] {
  const { database, algorithms, tasks, folders, runner, queue, checks } = deps;

  const named = ({ json }: Call): Algorithm =>
    algorithms.get('name', parse(namedSchema, json()).algorithm_name);

  /** Gives the deployment with the environment that the check found or built. */
  async function check(
    algorithm: Algorithm,
    deployment: Deployment,
    caller: Caller,
  ): Promise<Deployment> {
    const packageFolder = folders.package(algorithm.id, algorithm.version);
    const candidate = { ...algorithm, packageFolder, byOwner: caller.isOwner };
    const environment = await checks.run(candidate, deployment).catch((error: unknown) => {
      throw error instanceof Failure ? refusalOf(error, folders.root) : error;
    });
    return withEnvironment(deployment, algorithm.version, environment);
  }

  function undeployed(column: 'id' | 'name', value: number | string): Algorithm {
    const algorithm = algorithms.get(column, value);
    if (!algorithm.deployment) return algorithm;
    throw new Refusal('Container already exists.', algorithm.deployment.id);
  }

  function deployed(call: Call): [Algorithm, Deployment] {
    const algorithm = named(call);
    if (!algorithm.deployment) throw new Refusal('Container not exists.');
    return [algorithm, algorithm.deployment];
  }

  async function start({ json }: Call, caller: Caller): Promise<Answer> {
    const form = parse(startSchema, json());
    const algorithm = undeployed('name', form.algorithm_name);
    // Finding out where an interpreter lives runs it outside the sandbox.
    const isNew = form.interpreter && form.interpreter !== algorithm.lastDeployment?.interpreter;
    if (isNew && !caller.isOwner) throw new Refusal(PERMISSION_DENIED);
    if (form.interpreter && algorithm.builtIn) {
      throw new BadInput('A built-in algorithm takes no interpreter.');
    }
    const deployment: Deployment = {
      id: randomBytes(32).toString('hex'),
      interpreter: algorithm.builtIn ? null : (form.interpreter ?? DEFAULT_INTERPRETER),
      limits: {
        cpus: form.cpu_count,
        memoryBytes: form.mem_limit,
        seconds: form.time_limit ?? TIME_LIMIT.default,
        diskBytes: form.disk_limit,
        processes: form.process_limit,
      },
      ...(form.build_environment && { environments: algorithm.lastDeployment?.environments ?? {} }),
    };
    const checked = await check(algorithm, deployment, caller);
    // Another call may have deployed or deleted it meanwhile.
    algorithms.setDeployment(undeployed('id', algorithm.id).id, checked);
    return data(deployment.id, 'Container start successfully!');
  }

  async function restart(call: Call, caller: Caller): Promise<Answer> {
    const [algorithm, deployment] = deployed(call);
    const running = tasks
      .of('algorithm_id', algorithm.id)
      .filter((one) => one.status === 'running');
    if (running.length > 0) requirePermission(caller, 'evaluateData');
    await queue.interrupt(running);
    const checked = await check(algorithm, deployment, caller);
    const now = algorithms.find('id', algorithm.id);
    if (now?.deployment?.id === deployment.id && now.version === algorithm.version) {
      algorithms.setDeployment(now.id, checked);
    }
    return data(null, 'Container restart successfully!');
  }

  async function remove(call: Call, caller: Caller): Promise<Answer> {
    const [{ id: algorithmId }] = deployed(call);
    const active = tasks.of('algorithm_id', algorithmId).filter(isActive);
    if (active.length > 0) requirePermission(caller, 'evaluateData');
    algorithms.setDeployment(algorithmId, null);
    await Promise.all([queue.interrupt(active), checks.cancel(algorithmId)]);
    return data(null, 'Delete container successfully.');
  }

  async function cancel(call: Call): Promise<Answer> {
    await checks.cancel(named(call).id);
    return data(null);
  }

  /** The output of deploying, then that of the latest runs once deploying has ended. */
  async function log({ query }: Call): Promise<Answer> {
    const form = parse(logSchema, query);
    if (form.id === undefined) throw new Refusal('Algorithm id not provided.');
    const isChecking = checks.isRunning(form.id);
    if (!algorithms.get('id', form.id).deployment && !isChecking) {
      throw new Refusal("Container not deployed, can't query logs.");
    }
    const latest = isChecking ? [] : tasks.latestStarted(form.id, MAX_LOGGED_TASKS).toReversed();
    const paths = [folders.deployLog(form.id), ...latest.map((task) => folders.taskLog(task.id))];
    const lines = (await Promise.all(paths.map(readLogEnd))).join('').split(/(?<=\n)/);
    return data(lines.slice(-(form.line_num ?? Infinity)).join(''));
  }

  const status = async (): Promise<Answer> => data(runnerWire(await runner.status()));

  const access = 'algorithmManagement';
  return [
    { ...post('/container/start', access, start), failurePrefix: START_FAILED },
    { ...post('/container/restart', access, restart), failurePrefix: 'Container restart failed!' },
    { ...post('/container/delete', access, remove), failurePrefix: 'Delete container failed:' },
    post('/container/cancel', access, cancel),
    { ...get('/container/getContainerLog', access, log), failurePrefix: 'Query log failed:' },
    get('/runner/status', access, status),
    post('/runner/consent', 'owner', ({ json }) => {
      const form = parse(z.object({ allow_unconfined: z.boolean() }), json());
      storeConsent(database, form.allow_unconfined);
      return status();
    }),
  ];
}
