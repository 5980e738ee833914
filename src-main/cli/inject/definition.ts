// The fault that the flags of `arena inject` ask for.
import { Failure } from '@contract/failure';
import { EFFECT_DEFAULTS, EFFECT_TEXTS } from '@contract/faults/effectFields';
import type { FaultDefinition, Repeat } from '@contract/faults/faultDefinition';
import {
  effectProblem,
  emptyForm,
  readFaultForm,
  type FormProblems,
} from '@contract/faults/faultForm';
import { PROBLEM_TEXTS } from '@contract/faults/problems';
import {
  CHAOS_MESH_TEMPLATES,
  isPlatformTemplate,
  nameOfKind,
  splitKind,
} from '@contract/faults/faults';
import {
  findKind,
  kindsOf,
  needsFarEnd,
  peersOf,
  podsOf,
  serviceNames,
  type Inventory,
} from '@contract/faults/inventory';
import { soonestStart } from '@contract/faults/schedule';
import { millis, MINUTE, type Millis } from '@contract/time';
import { momentOf } from '@contract/wallClock';
import type { Command } from 'commander';
import { PLATFORM_INVENTORY } from '../../client/platformInventory';
import { refuseStrayFlags, type EffectFlags } from '../effectFlags';
import { timeFlag } from '../flags';

export interface InjectFlags extends EffectFlags {
  server?: string;
  caFile?: string;
  name: string;
  app: string;
  /** A template, or a command of a target. */
  template: string;
  duration: string;
  at: string;
  zone?: string;
  repeat: Repeat;
  times?: number;
  pods?: string[];
  targetApp?: string;
  targetPods?: string[];
  askServer?: true;
  dryRun?: true;
  manifest?: true;
  json?: true;
}

const FIELD_FLAGS = new Map([
  ['targetapp', 'target-app'],
  ['targetpods', 'target-pods'],
]);

const WITHOUT_ZONE = /^\d{4}-\d\d-\d\d(?:[T ][\d:.]+)?$/;

export function readMoment(
  { at }: InjectFlags,
  zone: string,
  now: Millis,
  command: Command,
): Millis {
  if (at === 'now') return now;
  if (at === 'asap') return soonestStart(now);
  const moment = WITHOUT_ZONE.test(at) ? momentOf(timeFlag(at), zone) : timeFlag(at);
  if (moment === null) command.error(`error: --at: a clock change in ${zone} skips that time.`);
  return millis(moment - (moment % MINUTE));
}

function refuse(problems: FormProblems, command: Command): never {
  const messages = Object.entries(problems).map(
    ([field, problem]) => `--${FIELD_FLAGS.get(field) ?? field}: ${PROBLEM_TEXTS[problem].en}`,
  );
  command.error(`error: ${messages.join(' ')}`);
}

/** What is wrong on any system is refused before a server is asked. */
export function checkFlags(flags: InjectFlags, schedule: string, command: Command): void {
  const template = CHAOS_MESH_TEMPLATES.find((known) => known === flags.template);
  if (template) refuseStrayFlags(flags, template, command);
  const { name, duration } = flags;
  const form = { ...emptyForm('pod'), name, duration, app: '?', pods: ['?'] };
  const { problems } = readFaultForm(form, schedule, null);
  for (const field of EFFECT_TEXTS) {
    const problem = effectProblem(field, flags[field] ?? EFFECT_DEFAULTS[field]);
    if (problem) problems[field] = problem;
  }
  if (Object.keys(problems).length > 0) refuse(problems, command);
}

/** Without a server it is the shop, as if Chaos Mesh stood behind it for the newer templates. */
export const offlineInventory = (template: string): Inventory =>
  isPlatformTemplate(template)
    ? PLATFORM_INVENTORY
    : { ...PLATFORM_INVENTORY, templates: CHAOS_MESH_TEMPLATES };

export function readDefinition(
  flags: InjectFlags,
  schedule: string,
  inventory: Inventory,
  command: Command,
): FaultDefinition {
  const { failure } = inventory.outage ?? {};
  if (failure) throw new Failure(failure.code, failure.params);
  if (kindsOf(inventory).length === 0) throw new Failure('no-faults-offered');
  const kind = findKind(inventory, flags.template);
  if (!kind) {
    const choices = kindsOf(inventory).map(nameOfKind).join(', ');
    command.error(
      `error: option '--template <T>' argument '${flags.template}' is invalid. Allowed choices are ${choices}.`,
    );
  }
  const { template } = splitKind(kind);
  refuseStrayFlags(flags, template, command);

  const { app } = flags;
  const withoutPeer = needsFarEnd(inventory) ? app : '';
  const targetapp = flags.targetApp ?? peersOf(inventory, app)[0] ?? withoutPeer;
  const services = serviceNames(inventory);
  for (const [flag, name] of Object.entries({ app, 'target-app': targetapp })) {
    if (services.includes(name) || (flag === 'target-app' && name === '')) continue;
    command.error(
      `error: option '--${flag} <APP>' argument '${name}' is invalid. Allowed choices are ${services.join(', ')}.`,
    );
  }
  // AIOpsArena gets packet loss right only towards one pod.
  const hasOneTarget = template === 'network-loss' && needsFarEnd(inventory);
  const targetpods =
    flags.targetPods ?? podsOf(inventory, targetapp).slice(0, hasOneTarget ? 1 : undefined);
  const form = {
    ...emptyForm(template),
    pods: podsOf(inventory, app),
    ...flags,
    ...splitKind(kind),
    targetapp,
    targetpods,
  };
  const { definition, problems } = readFaultForm(form, schedule, inventory);
  return definition ?? refuse(problems, command);
}
