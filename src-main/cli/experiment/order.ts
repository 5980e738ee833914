import { randomBytes } from 'node:crypto';
import { Failure } from '@contract/failure';
import { defaultEffect } from '@contract/faults/defaultEffect';
import { EFFECT_TEXTS } from '@contract/faults/effectFields';
import { podsOf, type Inventory } from '@contract/faults/inventory';
import type { Millis } from '@contract/time';
import type { Command } from 'commander';
import type { FaultOrder } from '../../backends/parts';
import { refuseStrayFlags, type EffectFlags } from '../effectFlags';
import { plain } from '../output';

export interface ExperimentFlags extends EffectFlags {
  target: string;
  app: string;
  template: string;
  duration: Millis;
  out: string;
  before: Millis;
  after: Millis;
  settle: Millis;
  name?: string;
  pods?: string[];
  step?: number;
  targetApp?: string;
  targetPods?: string[];
  json?: true;
}

const MAX_STEM_LENGTH = 50;

/** Such as `freeze-driver-3fa9c1`, which also suits a Kubernetes object. */
function newName({ template, app }: ExperimentFlags): string {
  const stem = `${template} ${app}`.toLowerCase().slice(0, MAX_STEM_LENGTH);
  return [...(stem.match(/[a-z0-9]+/g) ?? []), randomBytes(3).toString('hex')].join('-');
}

/** The fault that the flags ask for. What the target does not offer is wrong usage. */
export function readOrder(
  flags: ExperimentFlags,
  inventory: Inventory,
  command: Command,
): FaultOrder {
  const { app: service, template, duration, targetApp, targetPods } = flags;
  const refuse = (reason: string): never => command.error(plain(`error: ${reason}`));
  const given = EFFECT_TEXTS.filter((field) => field in flags);
  const typed = {
    ...Object.fromEntries(given.map((field) => [field, flags[field]])),
    ...(targetApp !== undefined && { targetapp: targetApp }),
    ...(targetPods && { targetpods: targetPods }),
  };
  let effect;
  try {
    effect = defaultEffect(inventory, template, service, typed);
  } catch (error) {
    if (error instanceof Failure) refuse(error.message);
    throw error;
  }
  refuseStrayFlags(flags, effect.template, command);
  const all = podsOf(inventory, service);
  const pods = [...new Set(flags.pods ?? all)];
  const foreign = pods.find((pod) => !all.includes(pod));
  if (foreign !== undefined) {
    refuse(`--pods: "${foreign}" is not a pod of ${service}. It has: ${all.join(', ')}.`);
  }
  return { name: flags.name ?? newName(flags), service, pods, effect, duration };
}
