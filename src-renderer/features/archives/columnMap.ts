import {
  FROM_TITLES,
  ROLES_BY_SIGNAL,
  TITLE_ROLES,
  type ColumnMap,
  type ColumnRole,
  type TableSignal,
} from '@contract/telemetry/columns';

export const roleOf = ({ signal, columns }: ColumnMap, title: string): ColumnRole | undefined =>
  ROLES_BY_SIGNAL[signal].find((role) => columns[role] === title);

/** The titles can stand for a role only where each column of numbers is a series. */
export const takesTitles = ({ signal, columns }: ColumnMap, role: string): boolean =>
  signal === 'metrics' &&
  (columns.metric ?? columns.value) === undefined &&
  TITLE_ROLES.some((one) => one === role);

function withoutStrayTitles(map: ColumnMap): ColumnMap {
  const kept = Object.entries(map.columns).filter(
    ([role, title]) => title !== FROM_TITLES || takesTitles(map, role),
  );
  return { ...map, columns: Object.fromEntries(kept) };
}

/** Keeps the roles that the new signal has too. */
export function withSignal({ columns, durationUnit }: ColumnMap, signal: TableSignal): ColumnMap {
  const roles: readonly string[] = ROLES_BY_SIGNAL[signal];
  const kept = Object.entries(columns).filter(([role]) => roles.includes(role));
  return withoutStrayTitles({
    signal,
    columns: Object.fromEntries(kept),
    ...(signal === 'spans' && { durationUnit }),
  });
}

/** A column has one role, so it leaves the one that it had. */
export function withColumn(map: ColumnMap, role: ColumnRole, title?: string): ColumnMap {
  const others = Object.entries(map.columns).filter(
    ([other, its]) => other !== role && its !== title,
  );
  return withoutStrayTitles({
    ...map,
    columns: { ...Object.fromEntries(others), ...(title !== undefined && { [role]: title }) },
  });
}
