import { EFFECT_TEXTS, effectField } from '@contract/faults/effectFields';
import {
  MAX_NAME_LENGTH,
  repeatOf,
  type FaultDefinition,
  type Repeat,
} from '@contract/faults/faultDefinition';
import {
  emptyForm,
  formOf,
  readFaultForm,
  tidy,
  type FaultForm,
  type FormProblems,
} from '@contract/faults/faultForm';
import { podsOf, type Inventory } from '@contract/faults/inventory';
import { MAX_ONE_OFFS } from '@contract/faults/oneOffs';
import type { Problem } from '@contract/faults/problems';
import {
  nextFirings,
  nextLocalTime,
  oneOffProblem,
  soonestStart,
  toCron,
} from '@contract/faults/schedule';
import { millis, MINUTE, type Millis, type TimeRange } from '@contract/time';
import { wallOf, wallText } from '@contract/wallClock';
import { parseWallTime } from '../../ui/formatting';
import { wholeBetween } from '../../ui/wholeBetween';

/** Only a lab can start a fault `now`. AIOpsArena's soonest is the next whole minute. */
export type Timing = 'now' | 'asap' | Repeat;

export const repeatOfTiming = (timing: Timing): Repeat =>
  timing === 'now' || timing === 'asap' ? 'once' : timing;

/** The side panel's fields. Times are as typed, in the display zone. */
export interface Draft extends FaultForm {
  timing: Timing;
  /** For a one-off. */
  dateTime: string;
  /** For a repeat. */
  clock: string;
  /** 0 is Sunday. */
  weekday: number;
  /** How many of a repeat's firings to save as one-offs. Null to save the repeat itself. */
  times: string | null;
}

export interface Reading {
  /** The moment that the schedule is made from, and its cron text. Null while the time is wrong. */
  when: { at: Millis; schedule: string } | null;
  definition: FaultDefinition | null;
  /** Set for a repeat that is to be saved as that many one-offs. */
  times?: number;
  problems: FormProblems & { time?: Problem; times?: Problem };
}

function timeFields(at: Millis, zone: string): Pick<Draft, 'dateTime' | 'clock' | 'weekday'> {
  const dateTime = wallText(at, zone);
  return { dateTime, clock: dateTime.slice(-5), weekday: new Date(wallOf(at, zone)).getUTCDay() };
}

export function newDraft(now: Millis, zone: string, timing: Timing = 'asap'): Draft {
  const soon = millis(now + 10 * MINUTE);
  return { ...emptyForm('cpu'), timing, times: null, ...timeFields(soon, zone) };
}

/** The fields for a span dragged on the calendar. One that has begun starts as soon as it can. */
export function draggedFields(
  { start, end }: TimeRange,
  now: Millis,
  zone: string,
): Partial<Draft> {
  const from = millis(Math.max(start, soonestStart(now)));
  const duration = `${Math.max(1, Math.round((end - from) / MINUTE))}m`;
  return { timing: from === start ? 'once' : 'asap', duration, ...timeFields(from, zone) };
}

/** A copy under a free name. A repeat keeps its time; a one-off starts as soon as it can. */
export function cloneDraft(
  fault: FaultDefinition,
  taken: string[],
  now: Millis,
  zone: string,
  soonest: Timing = 'asap',
): Draft {
  const numbered = (number: number): string =>
    `${fault.name.slice(0, MAX_NAME_LENGTH - `-${number}`.length)}-${number}`;
  let number = 2;
  while (taken.includes(numbered(number))) number++;
  const copy = { ...newDraft(now, zone, soonest), ...formOf(fault), name: numbered(number) };
  const repeat = repeatOf(fault.schedule) ?? 'once';
  const [next = now] = nextFirings(fault.schedule, now, 1);
  return repeat === 'once' ? copy : { ...copy, timing: repeat, ...timeFields(next, zone) };
}

/** A container or volume belongs to one service, so another service starts from its own. */
export function changeDraft(draft: Draft, fields: Partial<Draft>): Draft {
  const isMoved = fields.app !== undefined && fields.app !== draft.app;
  const ofService = isMoved ? EFFECT_TEXTS.filter((field) => effectField(field).choices) : [];
  return { ...draft, ...Object.fromEntries(ofService.map((field) => [field, ''])), ...fields };
}

function readMoment(draft: Draft, now: Millis, zone: string): Millis | Problem {
  const { timing, weekday } = draft;
  if (timing === 'now') return now;
  if (timing === 'asap') return soonestStart(now);
  const text = tidy(timing === 'once' ? draft.dateTime : draft.clock);
  if (!text) return 'required';
  if (timing === 'once') {
    const typed = parseWallTime(text, zone);
    if (typed === null) return 'no-such-time';
    const at = millis(typed - (typed % MINUTE));
    return oneOffProblem(at, now) ?? at;
  }
  const [, hour, minute] = /^([01]?\d|2[0-3]):([0-5]\d)$/.exec(text) ?? [];
  if (!hour) return 'clock';
  const minuteOfDay = Number(hour) * 60 + Number(minute);
  return nextLocalTime({ minuteOfDay, ...(timing === 'weekly' && { weekday }) }, zone, now);
}

export function readDraft(
  draft: Draft,
  { taken, inventory }: { taken: string[]; inventory: Inventory },
  now: Millis,
  zone: string,
): Reading {
  const at = readMoment(draft, now, zone);
  const repeat = repeatOfTiming(draft.timing);
  // The other fields are checked even while the time is wrong.
  const schedule = toCron(typeof at === 'string' ? now : at, repeat);
  const { definition, problems } = readFaultForm(draft, schedule, inventory);
  if (taken.includes(tidy(draft.name))) problems.name = 'taken';
  const hasGone = (app: string, pods: string[]): boolean =>
    pods.some((pod) => !podsOf(inventory, app).includes(pod));
  if (problems.pods === 'pods' && hasGone(draft.app, draft.pods)) problems.pods = 'pods-gone';
  if (problems.targetpods && hasGone(draft.targetapp, draft.targetpods)) {
    problems.targetpods = 'pods-gone';
  }
  if (typeof at === 'string')
    return { when: null, definition: null, problems: { ...problems, time: at } };
  const when = { at, schedule };
  const times =
    repeat === 'once' || draft.times === null
      ? undefined
      : wholeBetween(draft.times, 1, MAX_ONE_OFFS);
  if (times === null)
    return { when, definition: null, problems: { ...problems, times: 'one-offs' } };
  return { when, times, definition: problems.name ? null : definition, problems };
}
