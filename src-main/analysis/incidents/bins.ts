import { sum } from '@contract/sum';
import { MINUTE, SECOND } from '@contract/time';
import { z } from 'zod';
import type { QueryOptions, Store } from '../../store/store';

export type Queryable = Pick<Store, 'all'>;

/** The usual scrape interval. Wider bins double it. */
const USUAL_BIN = 15 * SECOND;
/** A flow of events ten times as dense as it need be can show an outage of a few seconds. */
const FINE_BIN = { width: 5 * SECOND, density: 10 };
/** Rows too sparse for bins of this width could hide a whole incident. */
const MAX_SPARSE_BIN = 4 * MINUTE;
/** Bins widen until a signal gives no more readings than this, which bounds time and memory. */
const MAX_READINGS = 3_000_000;

/** The steps in which a signal is read. */
export interface Bins {
  width: number;
  /** When each bin that holds rows ends, in rising order. */
  ends: number[];
  isSparse: boolean;
}

interface Layout {
  /** SQL for one column: each row's time in milliseconds. */
  times: string;
  /** SQL for about how many tracks the rows make. */
  tracks: string;
  /** For events: bins widen until they hold this many on average. */
  minRows?: number;
}

/** SQL for the end of a time's bin, whose width is `$width`. */
export const binEndSql = (time: string): string => `((${time}) // $width + 1) * $width`;

/** Null for a signal without rows. */
export async function chooseBins(
  store: Queryable,
  { times, tracks, minRows = 0 }: Layout,
  options: QueryOptions,
): Promise<Bins | null> {
  const narrowest = minRows > 0 ? FINE_BIN.width : USUAL_BIN;
  const slots = await store.all(
    `SELECT time_ms // ${narrowest} * ${narrowest} AS start, count(*) AS rows, (${tracks}) AS tracks
     FROM (${times}) t(time_ms) WHERE time_ms IS NOT NULL GROUP BY start ORDER BY start`,
    [],
    z.object({ start: z.number(), rows: z.number(), tracks: z.number() }),
    options,
  );
  if (slots.length === 0) return null;
  const rows = sum(slots.map((slot) => slot.rows));
  for (let width = narrowest; ; width = Math.max(USUAL_BIN, 2 * width)) {
    const ends = [...new Set(slots.map(({ start }) => (Math.floor(start / width) + 1) * width))];
    const readings = Math.min(rows, ends.length * (slots[0]?.tracks ?? 0));
    const isSparse = rows < minRows * ends.length * (width < USUAL_BIN ? FINE_BIN.density : 1);
    const widens = readings > MAX_READINGS || (isSparse && width < MAX_SPARSE_BIN);
    if (!widens || ends.length === 1) return { width, ends, isSparse };
  }
}

/** SQL for a column's values in order of `time_ms`. As JSON, they leave the engine far quicker. */
export const listSql = (column: string): string =>
  `to_json(list(${column} ORDER BY time_ms))::VARCHAR`;

export const listSchema = z.string().transform((json) => JSON.parse(json) as number[]);
