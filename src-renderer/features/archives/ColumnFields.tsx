import { HTMLSelect, HTMLTable, SegmentedControl } from '@blueprintjs/core';
import {
  DURATION_UNITS,
  FROM_TITLES,
  missingFrom,
  roleOfTitles,
  ROLES_BY_SIGNAL,
  TABLE_SIGNALS,
  type ColumnMap,
  type ColumnRole,
  type TablePreview,
} from '@contract/telemetry/columns';
import type { JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { Field } from '../../ui/Form';
import { roleOf, takesTitles, withColumn, withSignal } from './columnMap';

interface ColumnFieldsProps {
  table: TablePreview;
  map: ColumnMap;
  /** Set once the user has tried to import. */
  showsMissing: boolean;
  onChange: (map: ColumnMap) => void;
}

/** The start of a table, and a choice of column for each role. */
export function ColumnFields({
  table,
  map,
  showsMissing,
  onChange,
}: ColumnFieldsProps): JSX.Element {
  const { t } = useTranslation('archives');
  const { titles, rows } = table;
  const missing = showsMissing ? missingFrom(map) : [];
  const nameOf = (role: ColumnRole): string =>
    t(`columns.roles.${role === 'time' && map.signal === 'spans' ? 'start' : role}`);
  const select = (
    name: ColumnRole | 'durationUnit',
    labels: string[],
    index: number,
    choose: (index: number) => void,
  ): JSX.Element => (
    <Field
      key={name}
      label={name === 'durationUnit' ? t('columns.unit') : nameOf(name)}
      error={missing.includes(name) ? t('ui:required') : undefined}
    >
      {({ intent, ...control }) => (
        <HTMLSelect
          {...control}
          fill
          value={index}
          options={['–', ...labels].map((label, place) => ({ label, value: place - 1 }))}
          onChange={({ target }) => choose(Number(target.value))}
        />
      )}
    </Field>
  );
  const selectColumn = (role: ColumnRole): JSX.Element => {
    const choices = takesTitles(map, role) ? [FROM_TITLES, ...titles] : titles;
    return select(
      role,
      choices.map((title) => (title === FROM_TITLES ? t('columns.titles') : title)),
      choices.findIndex((title) => title === map.columns[role]),
      (index) => onChange(withColumn(map, role, choices[index])),
    );
  };

  return (
    <>
      <div
        className="panel scroll column-preview"
        role="group"
        tabIndex={0}
        aria-label={t('columns.preview')}
      >
        <HTMLTable compact striped className="mono">
          <thead>
            <tr>
              {titles.map((title, index) => {
                const role = roleOf(map, title);
                return (
                  <th key={index} title={title}>
                    {title}
                    <div className="column-role">{role ? nameOf(role) : '\u00a0'}</div>
                  </th>
                );
              })}
            </tr>
          </thead>
          <tbody>
            {rows.map((row, line) => (
              <tr key={line}>
                {titles.map((_, index) => (
                  <td key={index} title={row[index]}>
                    {row[index]}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </HTMLTable>
      </div>
      <div className="row">
        <SegmentedControl
          size="small"
          className="unbroken"
          aria-label={t('columns.signal')}
          value={map.signal}
          options={TABLE_SIGNALS.map((value) => ({ value, label: t(`ledger.${value}`) }))}
          onValueChange={(signal) => onChange(withSignal(map, signal as ColumnMap['signal']))}
        />
        <span className="muted">
          {t(`columns.rest.${roleOfTitles(map) ? 'titles' : map.signal}`)}
        </span>
      </div>
      <div className="column-roles">
        {ROLES_BY_SIGNAL[map.signal].flatMap((role) => [
          selectColumn(role),
          role === 'duration' &&
            select(
              'durationUnit',
              DURATION_UNITS.map((unit) => t(`columns.units.${unit}`)),
              DURATION_UNITS.findIndex((unit) => unit === map.durationUnit),
              (index) => onChange({ ...map, durationUnit: DURATION_UNITS[index] }),
            ),
        ])}
      </div>
    </>
  );
}
