// A campaign's setting may name several strengths: `20,50,80`, `20..80` or `100ms..1s:300ms`.
import { formatWireDuration, parseDuration } from '../duration';
import { millis } from '../time';
import { effectField, type EffectText } from './effectFields';
import type { FaultEffect } from './faultDefinition';
import { effectProblem, tidy } from './faultForm';
import type { Strength } from './faults';
import type { Problem } from './problems';
import { fieldsOf, type Template } from './templates';

const MAX_LEVELS = 100;
/** Of a range without a step: its ends and its middle. */
const DEFAULT_LEVELS = 3;
const RANGE = /^(.+?)\.\.([^:]+)(?::(.+))?$/;

/** A container or volume differs by service, so a campaign takes the first of each. */
export const settingsOf = (template: Template): EffectText[] =>
  fieldsOf(template).filter((field) => !effectField(field).choices);

export const strengthOf = (effect: FaultEffect): Strength =>
  Object.fromEntries(
    settingsOf(effect.template).map((field) => [field, Reflect.get(effect, field) as string]),
  );

/** Such as `workers=1 load=80`. */
export const strengthText = (strength: Strength = {}): string =>
  Object.entries(strength)
    .filter(([, value]) => value !== '')
    .map(([field, value]) => `${field}=${value}`)
    .join(' ');

interface Amount {
  size: number;
  /** Null for a duration, which is counted in milliseconds. */
  unit: string | null;
}

function readAmount(typed: string): Amount | null {
  const text = typed.trim();
  const length = parseDuration(text.replace(/^[+-]/, ''));
  if (length !== null) return { size: length * (text.startsWith('-') ? -1 : 1), unit: null };
  const [, digits, unit = ''] = /^(\d+)(\D*)$/.exec(text) ?? [];
  return digits === undefined ? null : { size: Number(digits), unit };
}

const amountText = ({ size, unit }: Amount): string =>
  unit === null ? formatWireDuration(millis(size)) : `${size}${unit}`;

function expand(item: string): string[] | null {
  const [, ...parts] = RANGE.exec(item) ?? [];
  if (parts.length === 0) {
    // So that `1s` and `1000ms` are one level.
    const amount = readAmount(item);
    return [amount ? amountText(amount) : item];
  }
  const [from, to, step] = parts.map((part: string | undefined) =>
    part === undefined ? undefined : readAmount(part),
  );
  if (!from || !to || step === null || from.size >= to.size) return null;
  if (to.unit !== from.unit || (step && step.unit !== from.unit)) return null;
  const stride = step?.size ?? (to.size - from.size) / (DEFAULT_LEVELS - 1);
  const length = Math.floor((to.size - from.size) / stride) + 1;
  if (!(length >= 1 && length <= MAX_LEVELS)) return null;
  return Array.from({ length }, (_, index) =>
    amountText({ ...from, size: Math.round(from.size + index * stride) }),
  );
}

/** Each value that a setting names, as it would be typed alone. Null for a malformed range. */
export function levelsOf(field: EffectText, typed: string): string[] | null {
  const text = tidy(typed);
  // The commas of a list of domains belong to one fault.
  if (field === 'domains' || !/,|\.\./.test(text)) return [text];
  const items = text.split(',').map((item) => expand(item.trim()));
  if (items.includes(null)) return null;
  const levels = [...new Set(items.flatMap((item) => item ?? []))];
  return levels.length <= MAX_LEVELS ? levels : null;
}

export function levelsProblem(field: EffectText, typed: string): Problem | null {
  const levels = levelsOf(field, typed);
  if (!levels || (levels.length > 1 && levels.includes(''))) return 'levels';
  return levels.map((level) => effectProblem(field, level)).find(Boolean) ?? null;
}
