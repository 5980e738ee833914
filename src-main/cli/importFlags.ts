import {
  DATE_ORDERS,
  FIRST_YEAR,
  LAST_YEAR,
  type ImportOptions,
} from '@contract/telemetry/archive';
import {
  COLUMN_ROLES,
  DURATION_UNITS,
  FROM_TITLES,
  TABLE_SIGNALS,
  type ColumnMap,
} from '@contract/telemetry/columns';
import { isTimeZone } from '@contract/time';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { integerFlag } from './flags';

export const FILES_HELP = 'files, folders, zips or tars of telemetry, read as one archive';

/** What a command that opens files is told about them. */
export interface ImportFlags extends Pick<ImportOptions, 'zone' | 'year' | 'dateOrder'> {
  signal?: ColumnMap['signal'];
  map?: ColumnMap['columns'];
  durationUnit?: ColumnMap['durationUnit'];
}

export function zoneFlag(text: string): string {
  if (isTimeZone(text)) return text;
  throw new InvalidArgumentError('Use a zone such as Asia/Shanghai, or an offset such as +08:00.');
}

function addMapping(text: string, earlier: ColumnMap['columns'] = {}): ColumnMap['columns'] {
  const [, name = '', column] = /^([^=]*)=(.+)$/s.exec(text) ?? [];
  const role = COLUMN_ROLES.find(
    (one) => one.toLowerCase() === name.replace(/[-_\s]/g, '').toLowerCase(),
  );
  if (role && column) return { ...earlier, [role]: column };
  throw new InvalidArgumentError(
    `Use ROLE=COLUMN, where ROLE is one of ${COLUMN_ROLES.join(', ')}.`,
  );
}

/** Adds the flags that say how to read the files. Call it last, so that the help lists them last. */
export const withImportFlags = (command: Command): Command =>
  command
    .optionsGroup('Reading the files (remembered):')
    .option('--zone <zone>', 'of times that name none (default: UTC)', zoneFlag)
    .option('--year <year>', 'of times that name none', integerFlag(FIRST_YEAR, LAST_YEAR))
    .addOption(
      new Option('--date-order <order>', 'of dates such as 03/10/2025').choices(DATE_ORDERS),
    )
    .option(
      '--map <role=column>',
      `what a table's column holds; may be repeated (${COLUMN_ROLES.join(', ')}). ` +
        `Give service=${FROM_TITLES} or pod=${FROM_TITLES} if each column is titled with one`,
      addMapping,
    )
    .addOption(new Option('--signal <signal>', 'what a table holds').choices(TABLE_SIGNALS))
    .addOption(
      new Option('--duration-unit <unit>', "of a table's durations").choices(DURATION_UNITS),
    );

/** Leaves out what was not given, so that the archive keeps what it was told before. */
export function importOptionsOf(flags: ImportFlags): ImportOptions {
  const { zone, year, dateOrder, signal, map: columns, durationUnit } = flags;
  const mapping = (signal ?? columns ?? durationUnit) && { signal, columns, durationUnit };
  return JSON.parse(JSON.stringify({ zone, year, dateOrder, mapping })) as ImportOptions;
}
