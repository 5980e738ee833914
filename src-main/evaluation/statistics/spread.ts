import type { IndicatorScores } from '@contract/evaluation/scores';
import type { Spread, Spreads } from '@contract/evaluation/studySummary';
import { sum } from '@contract/sum';
import { mean } from '../scoring/arithmetic';

function spreadOf(values: readonly number[]): Spread {
  const [first = 0] = values;
  // Measured from the first, equal values give exactly that value and no spread.
  const centre = first + mean(values.map((value) => value - first));
  const squares = sum(values.map((value) => (value - centre) ** 2));
  return { mean: centre, sd: values.length > 1 ? Math.sqrt(squares / (values.length - 1)) : null };
}

/** The spread of every score that all of them have. */
export function spreadsOf(all: readonly IndicatorScores[]): Spreads {
  const fieldsOf = (indicator: string, fields: string[]): Spreads[string] =>
    Object.fromEntries(
      fields.flatMap((field) => {
        const values = all.flatMap((scores) => scores[indicator]?.[field] ?? []);
        return values.length === all.length ? [[field, spreadOf(values)]] : [];
      }),
    );
  return Object.fromEntries(
    Object.entries(all[0] ?? {}).map(([indicator, scores]) => [
      indicator,
      fieldsOf(indicator, Object.keys(scores)),
    ]),
  );
}
