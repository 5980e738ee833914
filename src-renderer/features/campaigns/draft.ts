import { planCampaign } from '@contract/faults/campaignPlan';
import { campaignSpecSchema, type CampaignSpec, type Plan } from '@contract/faults/campaigns';
import { parseDuration } from '@contract/duration';
import { Failure } from '@contract/failure';
import { EFFECT_DEFAULTS, type EffectText } from '@contract/faults/effectFields';
import { tidy } from '@contract/faults/faultForm';
import { splitKind, type FaultKind } from '@contract/faults/faults';
import type { Problem } from '@contract/faults/problems';
import type { Inventory } from '@contract/faults/inventory';
import { soonestStart } from '@contract/faults/schedule';
import { levelsProblem, settingsOf } from '@contract/faults/strengths';
import { MINUTE, SECOND, type Millis } from '@contract/time';
import { parseWallTime } from '../../ui/formatting';
import { wholeBetween } from '../../ui/wholeBetween';

export type TextField = 'name' | 'repeats' | 'controls' | 'duration' | 'coolDown' | 'seed';

/** A campaign as it is typed. An empty `start` means as soon as possible. */
export interface Draft extends Record<TextField | 'start', string> {
  templates: FaultKind[];
  services: string[];
  pods: CampaignSpec['pods'];
  effects: Record<EffectText, string>;
}

export interface Reading {
  /** Null until the draft gives a plan. */
  planned: { spec: CampaignSpec; plan: Plan } | null;
  wrongFields: Set<PropertyKey | undefined>;
  effectProblems: Partial<Record<EffectText, Problem>>;
  /** What is wrong with the whole, once each field is right. */
  failure: Failure | null;
}

interface PlanContext {
  now: Millis;
  zone: string;
  singleLossTarget: boolean;
  inventory: Inventory;
}

export const newDraft = (): Draft => ({
  name: 'campaign',
  templates: [],
  services: [],
  repeats: '1',
  controls: '0',
  duration: '2m',
  coolDown: '3m',
  pods: 'all',
  effects: EFFECT_DEFAULTS,
  seed: '1',
  start: '',
});

export const effectFieldsOf = (templates: FaultKind[]): EffectText[] => [
  ...new Set(templates.flatMap((kind) => settingsOf(splitKind(kind).template))),
];

/** The schema has the bounds. */
const whole = (text: string): number | null => wholeBetween(text, 0, Infinity);

function lengthOf(text: string): number | null {
  const length = parseDuration(tidy(text));
  return length === null ? null : length / SECOND;
}

function findEffectProblems({ templates, effects }: Draft): Reading['effectProblems'] {
  const found: Reading['effectProblems'] = {};
  for (const field of effectFieldsOf(templates)) {
    const problem = levelsProblem(field, effects[field]);
    if (problem) found[field] = problem;
  }
  return found;
}

export function readDraft(
  draft: Draft,
  { now, zone, singleLossTarget, inventory }: PlanContext,
): Reading {
  const start = tidy(draft.start);
  const { data: spec, error } = campaignSpecSchema.safeParse({
    ...draft,
    singleLossTarget,
    name: tidy(draft.name),
    repeats: whole(draft.repeats),
    controls: whole(draft.controls),
    seed: whole(draft.seed),
    duration: lengthOf(draft.duration),
    coolDown: lengthOf(draft.coolDown),
    // A minute in hand, so that the start that was previewed can still be met.
    start: start ? parseWallTime(start, zone) : soonestStart(now) + MINUTE,
  });
  const effectProblems = findEffectProblems(draft);
  const wrongFields = new Set(error?.issues.map(({ path }) => path[0]));
  const reading = { planned: null, failure: null, wrongFields, effectProblems };
  if (!spec || Object.keys(effectProblems).length > 0) return reading;
  try {
    return { ...reading, planned: { spec, plan: planCampaign(spec, inventory) } };
  } catch (failure) {
    if (failure instanceof Failure) return { ...reading, failure };
    throw failure;
  }
}
