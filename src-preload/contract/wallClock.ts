import { tzOffset } from '@date-fns/tz';
import { DAY, millis, MINUTE, type Millis } from './time';

// A "wall" is what a zone's clocks read, held as the UTC time with the same digits. Sums on it
// know no clock changes, and nothing here depends on the system's zone.

const offsetAt = (time: number, zone: string): number =>
  Math.round(tzOffset(zone, new Date(time)) * MINUTE);

export const wallOf = (time: number, zone: string): number => time + offsetAt(time, zone);

/** The moments with this reading, in order: none if a clock change skips it, two if one repeats it. */
export function momentsOf(wall: number, zone: string): Millis[] {
  const moments = new Set([wall - DAY, wall + DAY].map((near) => wall - offsetAt(near, zone)));
  return [...moments].filter((time) => wallOf(time, zone) === wall).map(millis);
}

/** The first moment with this reading. Null if a clock change skips it. */
export const momentOf = (wall: number, zone: string): Millis | null =>
  momentsOf(wall, zone)[0] ?? null;

/** As `momentOf`, but a skipped reading counts as if the clocks had not moved yet. */
export const momentOrLater = (wall: number, zone: string): Millis =>
  momentOf(wall, zone) ?? millis(wall - offsetAt(wall - DAY, zone));

/** `2025-03-03 06:05` */
export const wallText = (time: number, zone: string): string =>
  new Date(wallOf(time, zone)).toISOString().slice(0, 16).replace('T', ' ');
