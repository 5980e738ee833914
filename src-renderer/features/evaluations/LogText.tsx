import type { JSX } from 'react';
import './evaluations.css';

/** Stays at its end as text arrives, unless the user has scrolled up. */
export function LogText({ label, text }: { label: string; text: string }): JSX.Element {
  return (
    <div className="run-log code-block" role="log" aria-label={label} tabIndex={0}>
      <pre className="mono">{text}</pre>
    </div>
  );
}
