import { useState, type ReactNode } from 'react';
import { PAGE_SIZE, Pager } from './Pager';

/** One page of the rows, a pager if there are more, and a way to turn to a page. */
export function usePaged<Row>(
  rows: Row[],
  pageSize = PAGE_SIZE,
): [shown: Row[], pager: ReactNode, setPage: (page: number) => void] {
  const [chosen, setPage] = useState(1);
  const page = Math.min(chosen, Math.max(1, Math.ceil(rows.length / pageSize)));
  return [
    rows.slice((page - 1) * pageSize, page * pageSize),
    rows.length > pageSize && (
      <Pager page={page} pageSize={pageSize} total={rows.length} onPage={setPage} />
    ),
    setPage,
  ];
}
