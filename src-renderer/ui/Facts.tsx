import { Fragment, type JSX, type ReactNode } from 'react';

/** Names and values. One whose value is absent is left out. */
export function Facts({ rows }: { rows: [name: string, value: ReactNode][] }): JSX.Element {
  return (
    <dl className="facts aligned">
      {rows.map(
        ([name, value], index) =>
          (Boolean(value) || value === 0) && (
            <Fragment key={index}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}
