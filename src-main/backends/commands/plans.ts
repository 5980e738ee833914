import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { parseDuration } from '@contract/duration';
import { Failure } from '@contract/failure';
import { listCommands, type CommandsSection, type FilledCommand } from '@contract/targets/commands';
import { MINUTE } from '@contract/time';
import { identify, type ProcessId } from '../safety/processId';
import type { FaultOrder } from '../parts';
import type { CommandPlan } from './guardFolder';
import { canRun, signalledPids } from './programs';
import { beganAfter } from './staleness';

export interface Origin {
  /** The target file's, in which the commands run. */
  folder: string;
  /** When that file was last saved. */
  writtenAt?: number;
}

const processesOf = ({ argv }: FilledCommand): ProcessId[] =>
  signalledPids(argv).flatMap((pid) => identify(pid) ?? []);

export const podOf = ({ services }: CommandsSection, service: string): string =>
  String(services[service]?.pod ?? '') || service;

/** Why a command could not run, if it could not. */
export function findObstacle(
  { template, service, argv, missing: [value] }: FilledCommand,
  { folder, writtenAt }: Origin,
): Failure | null {
  if (value !== undefined)
    return new Failure('command-value-missing', { template, service, value });
  const [program = ''] = argv;
  if (!canRun(program, folder))
    return new Failure('command-program-missing', { template, program });
  for (const pid of signalledPids(argv)) {
    const params = { service, pid: String(pid) };
    if (!identify(pid)) return new Failure('command-process-missing', params);
    if (beganAfter(pid, writtenAt)) return new Failure('command-process-newer', params);
  }
  return null;
}

/** Refuses what the section does not list, and a fault whose undo could not run. */
export function planFault(
  section: CommandsSection,
  origin: Origin,
  { name, service, pods, effect, duration }: FaultOrder,
): CommandPlan {
  if (!Object.hasOwn(section.services, service)) {
    throw new Failure('command-service-not-listed', { service });
  }
  const template = effect.template === 'command' ? effect.command : effect.template;
  const [start, stop] = listCommands(section).filter(
    (command) => command.service === service && command.template === template,
  );
  if (effect.template !== 'command' || !start || !stop) {
    const offered = Object.keys(section.templates).join(', ');
    throw new Failure('command-not-offered', { template, offered });
  }
  const pod = podOf(section, service);
  if (pods.some((one) => one !== pod))
    throw new Failure('command-pod-not-listed', { service, pod });
  const obstacle = findObstacle(start, origin) ?? findObstacle(stop, origin);
  if (obstacle) throw obstacle;
  return {
    id: randomUUID(),
    name,
    pod,
    start: start.argv,
    stop: stop.argv,
    cwd: resolve(origin.folder),
    duration,
    timeout: parseDuration(section.templates[template]?.timeout ?? '') ?? MINUTE,
    signalled: processesOf(stop),
    aimedAt: processesOf(start),
  };
}
