import { Callout, HTMLTable } from '@blueprintjs/core';
import { printed, type Table } from '@contract/evaluation/tables/table';
import { useMemo, type JSX, type ReactNode } from 'react';
import { usePaged } from '../../ui/usePaged';

interface TablePanelProps {
  title: string;
  table: Table;
  pageSize: number;
  /** Controls, beside the title. */
  children: ReactNode;
}

/** A table as it would be printed. */
export function TablePanel({ title, table, pageSize, children }: TablePanelProps): JSX.Element {
  const { header, rows } = useMemo(() => printed(table), [table]);
  const [shown, pager] = usePaged(rows, pageSize);
  const classOf = (column: number): string =>
    header[column]?.isText ? 'study-text' : 'numeric unbroken';
  const { warnings = [], notes } = table;
  return (
    <section className="panel padded stack" aria-label={title}>
      <div className="row">
        <h2 className="title grow">{title}</h2>
        {children}
      </div>
      {warnings.length > 0 && (
        <Callout compact intent="warning">
          {warnings.map((warning) => (
            <div key={warning}>{warning}</div>
          ))}
        </Callout>
      )}
      {rows.length > 0 && (
        <div className="scroll" tabIndex={0}>
          <HTMLTable compact striped className="data-table study-table">
            <thead>
              <tr>
                {header.map((heading, column) => (
                  <th key={column} className={classOf(column)}>
                    {heading.title}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {shown.map((row, index) => (
                <tr key={index}>
                  {row.map(({ text, best, uncertainty }, column) => (
                    <td key={column} className={classOf(column)}>
                      {best ? <strong>{text}</strong> : text}
                      {uncertainty && <span className="muted"> {uncertainty}</span>}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </HTMLTable>
        </div>
      )}
      {pager}
      <span className="muted">{notes.join(' ')}</span>
    </section>
  );
}
