import { tzOffset } from '@date-fns/tz';
import fc from 'fast-check';
import { DAY, MINUTE } from '../time';

// Santiago and Havana change their clocks at midnight, and Lord Howe by half an hour.
const ZONES = [
  'UTC',
  'Asia/Shanghai',
  'Asia/Kathmandu',
  'America/New_York',
  'America/Santiago',
  'America/Havana',
  'Europe/Berlin',
  'Australia/Lord_Howe',
  'Pacific/Kiritimati',
  'Pacific/Pago_Pago',
];
const YEAR_START = Date.UTC(2025, 0, 1);

/** The first midnight in UTC after each clock change of 2025. */
function clockChanges(zone) {
  const offset = (time) => tzOffset(zone, new Date(time));
  return Array.from({ length: 365 }, (_, day) => YEAR_START + day * DAY).filter(
    (time) => offset(time) !== offset(time - DAY),
  );
}

/** A zone, and a time within two days of one of its clock changes or of the new year. */
export const nearClockChange = fc
  .tuple(
    fc.constantFrom(
      ...ZONES.flatMap((zone) =>
        [YEAR_START, ...clockChanges(zone)].map((time) => ({ zone, time })),
      ),
    ),
    fc.integer({ min: (-2 * DAY) / MINUTE, max: DAY / MINUTE }),
  )
  .map(([{ zone, time }, minutes]) => ({ zone, time: time + minutes * MINUTE }));
