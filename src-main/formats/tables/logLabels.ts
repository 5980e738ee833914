// Grafana's download of logs keeps each row's labels as JSON in one column.
import { sqlText } from '../../store/database';
import { ORIGIN_FIELDS } from '../../store/origin';
import type { Cells } from '../csv/cells';
import { sampleOf, type CsvLayout } from '../csv/layout';

const COLUMN = 'labels';
const LABELS = { ...ORIGIN_FIELDS, level_word: ['level', 'severity_text', 'detected_level'] };
const NAMES = Object.values(LABELS).flat();

/** Completes the SQL of a log row's columns with what its labels state, if the table has any. */
export function withLabels(
  row: Record<string, string>,
  layout: CsvLayout,
  cells: Cells,
): Record<string, string> {
  if (!sampleOf(layout, COLUMN).some((cell) => cell.startsWith('{"'))) return row;
  const cell = cells.raw(COLUMN);
  const labels = cells.share(`CASE
    WHEN prefix(${cell}, '{') AND json_valid(${cell}) THEN ${cell}
    WHEN ${cell} IS NOT NULL THEN json_object('${COLUMN}', ${cell})::VARCHAR END`);
  const values = cells.share(
    `json_extract_string(${labels}, [${NAMES.map((name) => sqlText(`/${name}`)).join()}])`,
  );
  // Loki fills in these words where it finds nothing.
  const stated = (name: string): string =>
    `nullif(nullif(${values}[${NAMES.indexOf(name) + 1}], 'unknown'), 'unknown_service')`;
  const completed = Object.entries(LABELS).map(([column, names]): [string, string] => [
    column,
    `coalesce(${[row[column], ...names.map(stated)].join()})`,
  ]);
  return { ...row, ...Object.fromEntries(completed), attributes: labels };
}
