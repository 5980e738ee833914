import { Failure } from '@contract/failure';
import type { ImportOptions } from '@contract/telemetry/archive';
import {
  FROM_TITLES,
  missingFrom,
  roleOfTitles,
  type ColumnMap,
  type TablePreview,
} from '@contract/telemetry/columns';
import { hashJson } from '../../storage/hashes';
import { fieldKey } from '../../store/logFieldNames';
import { candidateLayouts, type CsvLayout } from '../csv/layout';
import { tableReading } from '../csv/table';
import type { FileHead, Format, Reading } from '../format';
import {
  columnsOf,
  columnWithUnits,
  guessColumns,
  holdsTimes,
  isDate,
  isKnownTime,
  isKnownTitle,
  isNumber,
  lacksValues,
  type Guess,
} from './guessColumns';
import { mappedForm } from './mappedForm';
import { doubtfulTitles, openTitles } from './panelTitles';

const NAMED_AS_TABLE = /\.(csv|tsv|parquet)$/i;
const MIN_EVEN_SHARE = 0.6;
const PREVIEW_ROWS = 5;
const PREVIEW_CHARACTERS = 120;
const LISTED_TITLES = 12;
const EXAMPLE_TITLES = 3;
const KEY_LENGTH = 16;
const NO_NUMBERS = {
  en: 'No column holds plain numbers. Values with a unit, such as 12.5% or 1.5 GiB, are not read, so export them unformatted.',
  zh: '没有一列是纯数字。带单位的值（如 12.5% 或 1.5 GiB）无法读取，请导出未格式化的数据。',
};

/** No title is a time, a piece of JSON or a line of a log. Only after the time may one be a number. */
function isHeader(titles: string[]): boolean {
  const named = titles.filter(Boolean);
  const mayBeCodes = isKnownTime({ title: named[0] ?? '' });
  const isTitle = (title: string): boolean =>
    (!isNumber(title) || (mayBeCodes && /^\d{1,5}$/.test(title))) &&
    !isDate(title) &&
    !/^[[{]"|\d\d:\d\d:\d\d/.test(title);
  return named.length >= 2 && named.every(isTitle);
}

/** Any other word alone on the first line is the title of a sheet, whose columns come below. */
const isMessagesAlone = (titles: string[]): boolean =>
  titles.length === 1 && /^(?:message|msg|content|消息|内容)$/i.test(titles[0] ?? '');

function findHeader(head: FileHead): CsvLayout | undefined {
  if (/^\s*[[{]\s*["{]/.test(head.text) || head.text.includes('\0\0')) return undefined;
  const isNamed = NAMED_AS_TABLE.test(head.file.name);
  const [messagesAlone] = isNamed ? candidateLayouts(head, isMessagesAlone) : [];
  if (messagesAlone) return messagesAlone;
  const layouts = candidateLayouts(head, isHeader).filter(({ titles, sample }) => {
    const even = sample.filter(
      (row) => row.length >= titles.length && !row.slice(titles.length).join('').trim(),
    );
    return even.length >= MIN_EVEN_SHARE * sample.length;
  });
  const known = (layout: CsvLayout): number => layout.titles.filter(isKnownTitle).length;
  const isTimed = (layout: CsvLayout): boolean => columnsOf(layout).some(holdsTimes);
  let first: CsvLayout | undefined;
  for (const layout of layouts) {
    if (known(layout) >= 2 || (isTimed(layout) && (isNamed || known(layout) > 0))) return layout;
    first ??= layout;
  }
  return isNamed ? first : undefined;
}

/** The user's flags, with the table's own spelling of each title. Null if they are for another table. */
function flagsFor({ titles }: CsvLayout, { mapping }: ImportOptions): Partial<ColumnMap> | null {
  if (!mapping) return null;
  const ofTitles = roleOfTitles(mapping);
  const columns = Object.entries(mapping.columns ?? {}).map(([role, wanted]) => [
    role,
    role === ofTitles
      ? FROM_TITLES
      : (titles.find((title) => title === wanted) ??
        titles.find((title) => fieldKey(title) === fieldKey(wanted))),
  ]);
  if (columns.some(([, title]) => title === undefined)) return null;
  return { ...mapping, columns: Object.fromEntries(columns) as ColumnMap['columns'] };
}

function chooseMap(
  layout: CsvLayout,
  key: string,
  options: ImportOptions,
): Guess & { isChosen: boolean } {
  const [flags, map] = [flagsFor(layout, options), options.tables?.[key]];
  const flagged = flags && guessColumns(layout, flags);
  // A flag for the titles names no column, and must not catch the other tables of the archive.
  if (flagged && (!roleOfTitles(flags) || openTitles(flagged.map, layout).length > 0)) {
    return { ...flagged, isChosen: true };
  }
  const known = [...layout.titles, FROM_TITLES];
  const fits = map && Object.values(map.columns).every((title) => known.includes(title));
  return fits
    ? { map, unclear: missingFrom(map), isChosen: true }
    : { ...guessColumns(layout), isChosen: false };
}

const listOf = (titles: string[], max: number): string =>
  [...titles.slice(0, max), ...(titles.length > max ? ['…'] : [])].join(', ');

/** Says that these titles, if any, were taken for metrics. */
const withNotice = (reading: Reading, doubtful: string[]): Reading => ({
  ...reading,
  read(into, file) {
    const params = { titles: listOf(doubtful, EXAMPLE_TITLES) };
    if (doubtful.length > 0) into.report({ code: 'titles-as-metrics', params });
    return reading.read(into, file);
  },
});

/** CSV and TSV with any column names. */
export const anyTable: Format = {
  name: 'csv',
  isGeneric: true,
  recognise(head) {
    const layout = findHeader(head);
    if (!layout) return null;
    const { titles, header, sample } = layout;
    const file = head.file.name;
    const column = header.find((name, place) => name && header.indexOf(name) < place);
    if (column) throw new Failure('archive-repeated-column', { file, column });

    const key = hashJson(titles).slice(0, KEY_LENGTH);
    const { map, unclear, isChosen } = chooseMap(layout, key, head.options);
    const rows = sample
      .slice(0, PREVIEW_ROWS)
      .map((row) => titles.map((_, place) => row[place]?.slice(0, PREVIEW_CHARACTERS) ?? ''));
    const table: TablePreview = { key, file, titles, rows, map, isChosen, doubt: null };
    const doubt = doubtAbout(layout, { map, unclear }, isChosen);
    if (!doubt) {
      const reading = tableReading({ form: mappedForm(map, layout, file), layout }, head, 'likely');
      const doubtful = isChosen ? [] : doubtfulTitles(map, layout, head);
      return { ...withNotice(reading, doubtful), table };
    }
    const columns = listOf(titles.filter(Boolean), LISTED_TITLES);
    return {
      confidence: 'likely',
      signal: null,
      table: { ...table, doubt },
      read() {
        throw new Failure('archive-unclear-columns', { file, columns, ...doubt });
      },
    };
  },
};

function doubtAbout(
  layout: CsvLayout,
  { map, unclear }: Guess,
  isChosen: boolean,
): TablePreview['doubt'] {
  if (unclear.length > 0) return describeDoubt(unclear);
  if (lacksValues(map, layout)) return NO_NUMBERS;
  const withUnits = isChosen ? undefined : columnWithUnits(map, layout);
  return withUnits ? describeUnits(withUnits) : null;
}

const describeUnits = (title: string): NonNullable<TablePreview['doubt']> => ({
  en: `The values of "${title}" have a unit, and cannot be read as numbers. Export them unformatted, or confirm that the table holds metrics to keep that column as a label.`,
  zh: `“${title}”列的值带有单位，无法作为数字读取。请导出未格式化的数据，或确认该表是指标表，把这一列当作标签。`,
});

function describeDoubt(unclear: string[]): NonNullable<TablePreview['doubt']> {
  if (unclear.includes('signal')) {
    return {
      en: 'It is unclear whether it holds logs, spans or metrics.',
      zh: '无法判断其中是日志、Span 还是指标。',
    };
  }
  const roles = unclear.filter((role) => role !== 'durationUnit').join(', ');
  return roles
    ? { en: `It is unclear which column holds: ${roles}.`, zh: `无法判断哪一列是：${roles}。` }
    : { en: 'Its durations name no unit.', zh: '其中的耗时没有单位。' };
}
