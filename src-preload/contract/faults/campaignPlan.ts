import { MAX_SLOTS, type CampaignSpec, type Plan, type Slot } from './campaigns';
import { refusalFailure } from './clusterLimits';
import type { EffectText } from './effectFields';
import { pick, shuffle, type Draw } from './draws';
import { Failure } from '../failure';
import type { FaultDefinition } from './faultDefinition';
import { emptyForm, readFaultForm } from './faultForm';
import { hasFarEnd, splitKind, type FaultKind } from './faults';
import {
  findService,
  needsFarEnd,
  obstacleTo,
  peersOf,
  podsOf,
  type Inventory,
  type Obstacle,
} from './inventory';
import { toCron } from './schedule';
import { nameStamp } from '../serverQuirks';
import { levelsOf, settingsOf } from './strengths';
import { millis, MINUTE, secondsToMillis, timeRange, type Millis } from '../time';

export interface PlanTiming {
  /** Quiet time before the first slot, to serve as its baseline. */
  leadIn: number;
  /** Slots begin a whole number of these apart. */
  tick: number;
}

/** Cron text counts whole minutes. */
export const SCHEDULED: PlanTiming = { leadIn: 5 * MINUTE, tick: MINUTE };

type Settings = CampaignSpec['effects'];
type Combination = [kind: FaultKind, service: string, settings: Settings];

/** Whole numbers below `count`: a counter, scrambled. The window has no synchronous hash. */
function drawsFrom(seed: number): Draw {
  let counter = seed;
  return (count) => {
    counter = (counter + 0x9e3779b9) >>> 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return Math.floor((((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32) * count);
  };
}

/** Why a campaign leaves a service out of a fault. It has nobody to ask for a far end. */
function campaignObstacle(
  inventory: Inventory,
  kind: FaultKind,
  app: string,
): Obstacle | 'no-peer' | null {
  const needsPeer = hasFarEnd(splitKind(kind).template) && needsFarEnd(inventory);
  const obstacle = obstacleTo(inventory, kind, app);
  return obstacle ?? (needsPeer && peersOf(inventory, app).length === 0 ? 'no-peer' : null);
}

/** The services that a chosen fault leaves out, by the reason. */
export function leftOut(
  spec: CampaignSpec,
  inventory: Inventory,
): [reason: Obstacle | 'no-peer', services: string[]][] {
  const found = spec.services.flatMap((service) =>
    [...new Set(spec.templates.map((kind) => campaignObstacle(inventory, kind, service)))].flatMap(
      (reason) => (reason ? { reason, service } : []),
    ),
  );
  return [...Map.groupBy(found, ({ reason }) => reason)].map(([reason, some]) => [
    reason,
    some.map(({ service }) => service),
  ]);
}

/** In a fixed order, however they were ticked. */
function pairsOf(spec: CampaignSpec, inventory: Inventory): [FaultKind, string][] {
  return [...new Set(spec.templates)].sort().flatMap((kind) =>
    [...new Set(spec.services)]
      .sort()
      .filter((app) => campaignObstacle(inventory, kind, app) === null)
      .map((app): [FaultKind, string] => [kind, app]),
  );
}

function levelsFor({ effects }: CampaignSpec, kind: FaultKind): [EffectText, string[]][] {
  return settingsOf(splitKind(kind).template).flatMap((field): [EffectText, string[]][] => {
    const typed = effects[field];
    if (typed === undefined) return [];
    const levels = levelsOf(field, typed);
    if (!levels) throw refusalFailure({ field, problem: 'levels' });
    return [[field, levels]];
  });
}

const countStrengths = (spec: CampaignSpec, kind: FaultKind): number =>
  levelsFor(spec, kind).reduce((count, [, levels]) => count * levels.length, 1);

/** Every level of each setting with every level of the others. */
const strengthsFor = (spec: CampaignSpec, kind: FaultKind): Settings[] =>
  levelsFor(spec, kind).reduce<Settings[]>(
    (all, [field, levels]) =>
      all.flatMap((others) => levels.map((level) => ({ ...others, [field]: level }))),
    [{}],
  );

function onePod(draw: Draw, inventory: Inventory, app: string): string[] {
  const { pods = [], preferredPod } = findService(inventory, app) ?? {};
  if (preferredPod !== undefined) return [preferredPod];
  return pods.length > 0 ? [pick(draw, pods)] : [];
}

function define(
  spec: CampaignSpec,
  inventory: Inventory,
  [kind, app, settings]: Combination,
  { number, start }: { number: number; start: Millis },
  draw: Draw,
): FaultDefinition {
  const { template, command } = splitKind(kind);
  const peers = peersOf(inventory, app);
  const targetapp = peers.length > 0 ? pick(draw, peers) : '';
  // Both are always drawn, so that these choices change nothing else in the plan.
  const [pod, targetPod] = [onePod(draw, inventory, app), onePod(draw, inventory, targetapp)];
  const hasOneTarget = template === 'network-loss' && spec.singleLossTarget;
  const { definition, problems } = readFaultForm(
    {
      ...emptyForm(template),
      ...spec.effects,
      ...settings,
      // AIOpsArena injects nothing under a name that has fired before.
      name: `${spec.name}-${nameStamp(spec.start)}-${String(number).padStart(3, '0')}`,
      command,
      app,
      pods: spec.pods === 'one' ? pod : podsOf(inventory, app),
      duration: `${spec.duration}s`,
      targetapp,
      targetpods: hasOneTarget ? targetPod : podsOf(inventory, targetapp),
    },
    toCron(start, 'once'),
    inventory,
  );
  if (definition) return definition;
  const [[field, problem] = ['name', 'name' as const]] = Object.entries(problems);
  throw refusalFailure({ field, problem });
}

/** Each fault on each service at each strength, `repeats` times, and the controls, in the seed's order. */
export function planCampaign(
  spec: CampaignSpec,
  inventory: Inventory,
  { leadIn, tick }: PlanTiming = SCHEDULED,
): Plan {
  const { name, seed, duration, repeats, controls } = spec;
  const pairs = pairsOf(spec, inventory);
  if (pairs.length === 0) {
    const lacksHttp = spec.templates.every((kind) =>
      spec.services.every((app) => obstacleTo(inventory, kind, app) === 'no-http'),
    );
    const services = spec.services.join(', ');
    if (leftOut(spec, inventory).every(([reason]) => reason === 'wrong-port')) {
      throw new Failure('campaign-wrong-port', { services });
    }
    throw new Failure(lacksHttp ? 'campaign-empty' : 'campaign-affects-nothing', { services });
  }
  const perRound = pairs.reduce((sum, [kind]) => sum + countStrengths(spec, kind), 0);
  const count = perRound * repeats + controls;
  if (count > MAX_SLOTS) throw new Failure('campaign-too-large', { count, max: MAX_SLOTS });

  const combinations = pairs.flatMap(([kind, app]) =>
    strengthsFor(spec, kind).map((settings): Combination => [kind, app, settings]),
  );
  const draw = drawsFrom(seed);
  // Round by round, so that a campaign cut short is still balanced.
  const order: (Combination | null)[] = Array.from({ length: repeats }, () =>
    shuffle(draw, combinations),
  ).flat();
  for (let added = 0; added < controls; added++) order.splice(draw(order.length + 1), 0, null);

  const stride =
    Math.ceil((secondsToMillis(duration) + secondsToMillis(spec.coolDown)) / tick) * tick;
  const slots = order.map((combination, index): Slot => {
    const start = millis(spec.start + index * stride);
    const fault =
      combination && define(spec, inventory, combination, { number: index + 1, start }, draw);
    return { start, duration, fault, state: 'waiting' };
  });
  const range = timeRange(Math.max(0, spec.start - leadIn), spec.start + count * stride);
  return { name, seed, range, slots };
}
