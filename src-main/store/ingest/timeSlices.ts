import { sum } from '@contract/sum';
import { z } from 'zod';
import type { Signal } from '../model';
import type { Staging } from './staging';

const SLICE_ROWS = 250_000;
/** A slice reads each block that reaches into it: every row, if the source is in no order at all. */
const MAX_READS_OF_ROW = 32;
/** As many rows as DuckDB keeps one lowest and highest time for. */
const BLOCK_ROWS = 122_880;
const SAMPLE_STEP = 1000;

/** From `start` to before `end`, in microseconds. */
export interface TimeSlice {
  start: number;
  end: number;
}

/** The share of all rows that lie within one block's times, on average. `blocks` go by time. */
function reachOfBlocks(blocks: number[]): number {
  const ranks = [...Map.groupBy(blocks.keys(), (rank) => blocks[rank]).values()];
  const reaches = ranks.map((own) => (own.at(-1) ?? 0) - (own[0] ?? 0) + 1);
  return sum(reaches) / (ranks.length * blocks.length) || 1;
}

/**
 * Cuts all of time into slices of about `sliceRows` staged rows. So few can be grouped and sorted
 * within the processor's cache, and a row and its repeats always share a slice.
 */
export async function timeSlices(
  staging: Staging,
  signal: Signal,
  sliceRows = SLICE_ROWS,
): Promise<TimeSlice[]> {
  const sample = await staging.database.all(
    `SELECT time_us AS time, rowid // ${BLOCK_ROWS} AS block FROM staged.${signal}
     WHERE rowid % ${SAMPLE_STEP} = 0 AND NOT rejected ORDER BY time`,
    [],
    z.object({ time: z.int(), block: z.int() }),
    staging,
  );
  const maxSlices = MAX_READS_OF_ROW / reachOfBlocks(sample.map(({ block }) => block));
  const wanted = Math.ceil(Math.min((sample.length * SAMPLE_STEP) / sliceRows, maxSlices));
  // Equal slices, and an even number of them, so that two cores end together.
  const step = Math.ceil(sample.length / (wanted > 1 ? wanted + (wanted % 2) : 1));
  const cuts = sample.filter((_, index) => index > 0 && index % step === 0);
  const starts = [Number.MIN_SAFE_INTEGER, ...new Set(cuts.map(({ time }) => time))];
  return starts.map((start, index) => ({
    start,
    end: starts[index + 1] ?? Number.MAX_SAFE_INTEGER,
  }));
}

export const withinSlice = ({ start, end }: TimeSlice): string =>
  `time_us >= ${start} AND time_us < ${end}`;
