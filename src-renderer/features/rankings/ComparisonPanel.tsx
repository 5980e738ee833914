import { HTMLTable } from '@blueprintjs/core';
import type { JSX, ReactNode } from 'react';

interface ComparisonPanelProps {
  title: string;
  legend: ReactNode;
  controls: ReactNode;
  /** The cells of the header row. */
  head: ReactNode;
  /** Below the table. */
  note?: ReactNode;
  /** The rows. */
  children: ReactNode;
}

/** A table with a column for each algorithm. */
export function ComparisonPanel(props: ComparisonPanelProps): JSX.Element {
  const { title, legend, controls, head, note, children } = props;
  return (
    <section className="panel padded stack" aria-label={title}>
      <div className="row">
        <h3 className="title rank-fixed">{title}</h3>
        <span className="muted grow">{legend}</span>
        {controls}
      </div>
      <div className="scroll" tabIndex={0}>
        <HTMLTable compact className="rank-table rank-grid">
          <thead>
            <tr>{head}</tr>
          </thead>
          <tbody>{children}</tbody>
        </HTMLTable>
      </div>
      {note && <span className="muted">{note}</span>}
    </section>
  );
}
