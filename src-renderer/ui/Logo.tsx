import type { JSX } from 'react';

/** A ring, the arena, crossed by a signal with one spike. */
export function Logo({ size }: { size: number }): JSX.Element {
  return (
    <svg width={size} height={size} viewBox="0 0 32 32" aria-hidden style={{ flex: 'none' }}>
      <rect width="32" height="32" rx="7" fill="#215db0" />
      <circle cx="16" cy="16" r="10.5" fill="none" stroke="#8abbff" strokeWidth="2" />
      <path
        d="M3.5 18h8l3.5-9 3.5 14 2.5-5h7.5"
        fill="none"
        stroke="#fff"
        strokeWidth="2.2"
        strokeLinecap="round"
        strokeLinejoin="round"
      />
    </svg>
  );
}
