import type { ReactNode } from 'react';
import { Facts } from '../../../ui/Facts';
import { Section, useView } from '../view';

export function Notes(): ReactNode {
  const { notes, format } = useView();
  if (notes.length === 0) return null;
  return (
    <Section name="notes">
      <Facts
        rows={notes.map(({ target, text }) => [
          format.time(target.time),
          <>
            <div className="note-text">{text}</div>
            {'excerpt' in target && <div className="mono muted">{target.excerpt}</div>}
          </>,
        ])}
      />
    </Section>
  );
}
