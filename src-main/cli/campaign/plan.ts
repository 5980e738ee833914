import { Failure } from '@contract/failure';
import { leftOut, planCampaign, type PlanTiming } from '@contract/faults/campaignPlan';
import { campaignSpecSchema, type CampaignSpec, type Plan } from '@contract/faults/campaigns';
import { EFFECT_DEFAULTS, EFFECT_TEXTS } from '@contract/faults/effectFields';
import { nameOfKind, splitKind } from '@contract/faults/faults';
import {
  findKind,
  isHittable,
  kindsOf,
  serviceNames,
  type Inventory,
} from '@contract/faults/inventory';
import { PROBLEM_TEXTS } from '@contract/faults/problems';
import { levelsProblem, settingsOf } from '@contract/faults/strengths';
import { MINUTE, SECOND, type Millis } from '@contract/time';
import type { Command } from 'commander';
import type { EffectFlags } from '../effectFlags';
import { plain, warn } from '../output';

export interface CampaignFlags extends EffectFlags {
  template: string[];
  app: string[];
  out?: string;
  dryRun?: true;
  target?: string;
  server?: string;
  caFile?: string;
  name: string;
  seed: number;
  repeats: number;
  controls: number;
  duration: Millis;
  coolDown: Millis;
  pods: CampaignSpec['pods'];
  start?: Millis;
  before?: Millis;
  maxWait: Millis;
  settle: Millis;
  step?: number;
  json?: true;
}

export interface PlanContext extends PlanTiming {
  inventory: Inventory;
  start: Millis;
}

const SPEC_RULES: Record<PropertyKey, string> = {
  name: '--name: Use at most 40 lower-case letters, digits and inner hyphens.',
  duration: '--duration: Use whole seconds.',
  coolDown: '--cool-down: Use whole seconds.',
};

const LEFT_OUT: Record<ReturnType<typeof leftOut>[number][0], string> = {
  gone: 'it is no longer there',
  observed: 'it is only observed',
  'not-allowed': 'the target does not allow them',
  'no-pods': 'it has no pods',
  'no-http': 'it speaks no HTTP',
  'no-port': 'its port is not known',
  'wrong-port': 'the server aims HTTP faults at the wrong port',
  'no-containers': 'it has no containers',
  'no-volumes': 'it has no volumes',
  'no-peer': 'none of its calls is known',
};

/** The word `all` stands for `offered`, unless something bears that name. */
const chosen = (typed: string[], offered: string[]): string[] =>
  typed.includes('all') && !offered.includes('all') ? offered : typed;

function readSpec(
  flags: CampaignFlags,
  { inventory, start, tick }: PlanContext,
  refuse: (reason: string) => never,
): CampaignSpec {
  const offered = kindsOf(inventory).map(nameOfKind);
  const templates = chosen(flags.template, offered).map(
    (name) =>
      findKind(inventory, name) ??
      refuse(new Failure('fault-not-offered', { name, offered: offered.join(', ') }).message),
  );
  const known = serviceNames(inventory);
  const hittable = known.filter((name) => isHittable(inventory, name));
  const services = chosen(flags.app, hittable);
  for (const service of services.filter((name) => !known.includes(name))) {
    refuse(new Failure('fault-service-unknown', { service, services: known.join(', ') }).message);
  }

  const settings = templates.flatMap((kind) => settingsOf(splitKind(kind).template));
  const effects = { ...EFFECT_DEFAULTS };
  for (const field of EFFECT_TEXTS.filter((one) => one in flags)) {
    if (!settings.includes(field)) refuse(`--${field} is no setting of the chosen templates here.`);
    effects[field] = flags[field] ?? '';
    const problem = levelsProblem(field, effects[field]);
    if (problem) refuse(`--${field}: ${PROBLEM_TEXTS[problem].en}`);
  }

  if (tick === MINUTE && start % MINUTE !== 0) refuse('--start: Use a whole minute.');
  const { data, error } = campaignSpecSchema.omit({ start: true }).safeParse({
    ...flags,
    templates,
    services,
    effects,
    duration: flags.duration / SECOND,
    coolDown: flags.coolDown / SECOND,
    singleLossTarget: inventory.isAIOpsArena === true,
  });
  if (data) return { ...data, start };
  const reasons = error.issues.map(
    ({ path: [field = ''], message }) => SPEC_RULES[field] ?? `${String(field)}: ${message}`,
  );
  return refuse([...new Set(reasons)].join(' '));
}

/** The plan that the flags ask for. What the system does not offer is wrong usage. */
export function readPlan(flags: CampaignFlags, context: PlanContext, command: Command): Plan {
  const { inventory } = context;
  const refuse = (reason: string): never => command.error(plain(`error: ${reason}`));
  const { failure } = inventory.outage ?? {};
  if (failure) throw new Failure(failure.code, failure.params);
  if (kindsOf(inventory).length === 0) throw new Failure('no-faults-offered');
  const spec = readSpec(flags, context, refuse);
  try {
    const plan = planCampaign(spec, inventory, context);
    for (const [reason, services] of leftOut(spec, inventory)) {
      warn(`warning: Faults on ${services.join(', ')} are left out where ${LEFT_OUT[reason]}.`);
    }
    return plan;
  } catch (error) {
    if (error instanceof Failure) refuse(error.message);
    throw error;
  }
}
