import type { ReactNode } from 'react';
import { Section, useView } from '../view';

export function Notes(): ReactNode {
  const { notes, format } = useView();
  if (notes.length === 0) return null;
  return (
    <Section name="notes">
      <dl className="facts">
        {notes.map(({ id, target, text }) => (
          <div key={id} style={{ display: 'contents' }}>
            <dt>{format.time(target.time)}</dt>
            <dd>
              <div className="note-text">{text}</div>
              {'excerpt' in target && <div className="mono muted">{target.excerpt}</div>}
            </dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}
