// A range query would repeat a series that has ended for five minutes, so samples are read raw.
import { Failure } from '@contract/failure';
import { MINUTE, SECOND, type Seconds, type TimeRange } from '@contract/time';
import type { z } from 'zod';
import { addNativeHistograms } from '../../formats/metrics/nativeHistograms';
import { histogramSchema } from '../../formats/metrics/prometheus';
import { sampleValue, secondsToMicros } from '../../formats/metrics/samples';
import type { Sample } from '../../formats/rows';
import { paced, type Batches } from '../../jobs/streams';
import { sortedLabels } from '../../store/ingest/seriesRows';
import { itemsOf } from '../../store/jsonShapes';
import type { Point, Series } from '../../store/model';
import type { ReportGap } from '../gaps';
import { isPartFailure } from '../paging/partFailure';
import { Windows } from '../paging/windows';
import { oneOf } from '../queryText';
import { isOverLimit, matrixSchema, PRODUCT, type PrometheusClient } from './client';
import type { Scope } from './scope';
import { matcher, toPromql, type Selector } from './selectors';

const FIRST_WINDOW = 5 * MINUTE;
const WANTED_SAMPLES = 500_000;

type Matrix = z.infer<typeof matrixSchema>;

/** The samples of a selector in time order, in answers that stay under the server's limits. */
async function* matrices(
  client: PrometheusClient,
  selector: Selector,
  range: TimeRange,
  firstWindow: number = FIRST_WINDOW,
  /** Set once the selector has been split by name. */
  names?: string[],
): AsyncGenerator<Matrix> {
  const promql = toPromql(
    names ? [...selector, matcher('__name__', '=~', oneOf(names))] : selector,
  );
  for (const windows = new Windows(range, firstWindow); !windows.isDone;) {
    const { start, end } = windows.current;
    let matrix: Matrix;
    try {
      // Prometheus 3 leaves out a range's first moment, and Prometheus 2 does not.
      matrix = await client.query(`${promql}[${end - start + 1}ms]`, matrixSchema, end);
    } catch (error) {
      if (!isOverLimit(error)) throw error;
      if (!windows.shrink(MINUTE)) {
        // No shorter window helps against a limit on series.
        names ??= await client.labelValues('__name__', promql, windows.rest);
        if (names.length > 1) {
          const half = Math.ceil(names.length / 2);
          for (const part of [names.slice(0, half), names.slice(half)]) {
            yield* matrices(client, selector, windows.rest, windows.length, part);
          }
          return;
        }
        if (!windows.shrink(SECOND)) throw error;
      }
      windows.stopGrowing();
      continue;
    }
    yield matrix;
    const count = matrix.reduce(
      (sum, each) => sum + each.values.length + each.histograms.length,
      0,
    );
    windows.advance(count / WANTED_SAMPLES);
  }
}

/** Keeps the first sample of each series in each step, which also drops those that come twice. */
class Thinner {
  readonly #known = new Map<string, { series: Series; lastStep: number }>();

  constructor(
    private readonly range: TimeRange,
    private readonly step: Seconds,
  ) {}

  /** A function that gives a sample to keep, or null. */
  of(series: Series): (time: Sample['time'], value: number | null) => Sample | null {
    const key = JSON.stringify([series.name, sortedLabels(series)]);
    const state = this.#known.get(key) ?? { series, lastStep: -1 };
    this.#known.set(key, state);
    return (time, value) => {
      const step = Math.floor((time / 1000 - this.range.start) / (this.step * SECOND));
      if (step <= state.lastStep) return null;
      state.lastStep = step;
      return { series: state.series, time, value: Number.isFinite(value) ? value : null };
    };
  }
}

export async function* rawSamples(
  client: PrometheusClient,
  scope: Scope,
  range: TimeRange,
  step: Seconds,
  reportGap: ReportGap,
): Batches<Sample> {
  const thinner = new Thinner(range, step);
  const unreadable = (): Failure =>
    new Failure('api-wrong-kind', { address: client.address, product: PRODUCT });

  /** A native histogram becomes the count, sum and buckets of a classic one. */
  function partsOf(series: Series, samples: unknown[]): Sample[] {
    const { data: histograms } = histogramSchema.array().safeParse(samples);
    if (!histograms) throw unreadable();
    const kept: Sample[] = [];
    const keepers = new Map<Series, ReturnType<Thinner['of']>>();
    function point(part: Series, { time, value }: Point): void {
      const keep = keepers.get(part) ?? thinner.of({ ...series, ...part, type: 'histogram' });
      keepers.set(part, keep);
      const sample = typeof time === 'number' && keep(time, value);
      if (sample) kept.push(sample);
    }
    addNativeHistograms({ point }, series, histograms, 0);
    return kept;
  }

  function* samplesOf(matrix: Matrix): Generator<Sample> {
    for (const { metric, values, histograms } of matrix) {
      const series = scope.seriesOf(metric);
      if (!series) continue;
      const keep = thinner.of(series);
      for (const pair of values) {
        const [time, spelled] = itemsOf(pair);
        const value = sampleValue(spelled);
        if (typeof time !== 'number' || value === undefined) throw unreadable();
        const sample = keep(secondsToMicros(time), value);
        if (sample) yield sample;
      }
      if (histograms.length > 0) yield* partsOf(series, histograms);
    }
  }

  for (const selector of scope.selectors) {
    try {
      for await (const matrix of matrices(client, selector, range)) yield* paced(samplesOf(matrix));
    } catch (error) {
      if (!isPartFailure(error)) throw error;
      reportGap(error);
    }
  }
}
