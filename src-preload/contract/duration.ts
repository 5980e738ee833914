import { millis, type Millis } from './time';

const UNIT_MILLIS = { h: 3_600_000, m: 60_000, s: 1000, ms: 1 } as const;
type Unit = keyof typeof UNIT_MILLIS;

const PART = /(\d+(?:\.\d+)?)(ms|s|m|h)/g;
const WHOLE_TEXT = new RegExp(`^(?:${PART.source})+$`);
const WIRE_TEXT = /^(?:0|[1-9]\d*)(?:ms|s|m|h)$/;

/** Reads `5m`, `1.5s` or `1h30m`. Null for anything else, and for a fraction of a millisecond. */
export function parseDuration(text: string): Millis | null {
  const trimmed = text.trim();
  if (!WHOLE_TEXT.test(trimmed)) return null;
  let total = 0;
  for (const [, amount, unit] of trimmed.matchAll(PART)) {
    total += Number(amount) * UNIT_MILLIS[unit as Unit];
  }
  const whole = Math.round(total);
  return Number.isSafeInteger(whole) && Math.abs(total - whole) < 1e-6 ? millis(whole) : null;
}

/** One whole number and one unit: anything else breaks AIOpsArena's plan for everyone. */
export const isWireDuration = (text: string): boolean =>
  WIRE_TEXT.test(text) && parseDuration(text) !== null;

export const formatWireDuration = (length: Millis): string =>
  length % 1000 === 0 ? `${length / 1000}s` : `${length}ms`;

/** `1h30m` gives `5400s` and `1.5s` gives `1500ms`; `5m` stays as typed. */
export function toWireDuration(text: string): string | null {
  const length = parseDuration(text);
  if (length === null) return null;
  if (isWireDuration(text.trim())) return text.trim();
  return formatWireDuration(length);
}
