import { faultWindow, type Fault } from '@contract/faults/faults';
import { useState, type JSX } from 'react';
import { Link } from 'react-router-dom';
import { links } from './links';
import { PAGE_SIZE, Pager } from './Pager';
import { faultColor } from './palette';
import { useFormat } from './useFormat';
import './faultLinks.css';

/** An archive's faults, a page at a time. Each opens its evidence. */
export function FaultLinks({ faults, label }: { faults: Fault[]; label: string }): JSX.Element {
  const format = useFormat();
  const [page, setPage] = useState(1);
  return (
    <>
      <ul className="archive-faults" aria-label={label}>
        {faults.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE).map((fault, index) => (
          <li key={index}>
            <span className="swatch" style={{ background: faultColor(fault.type) }} />{' '}
            <Link to={links.evidence(faultWindow(fault))}>
              {format.faultType(fault.type)} · {fault.service}
            </Link>{' '}
            <span className="muted">
              {format.time(fault.start)} · {format.length(fault.duration)}
            </span>
            <div className="mono muted">{fault.pods.join(', ')}</div>
          </li>
        ))}
      </ul>
      {faults.length > PAGE_SIZE && <Pager page={page} total={faults.length} onPage={setPage} />}
    </>
  );
}
