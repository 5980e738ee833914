import type { JSX } from 'react';
import { valueAt, type Lane } from '../lanes';
import type { Scale } from '../scale';
import { To } from '../view';
import { Shift } from './figures';

const WIDTH = 1000;
const HEIGHT = 100;

/** Heights start at zero, so that a small change looks small. */
function pathOf({ readings, shape }: Lane, scale: Scale): string {
  const values = readings.map(({ value }) => value ?? 0);
  const low = Math.min(0, ...values);
  const span = Math.max(0, ...values) - low || 1;
  const x = (time: number): string => (WIDTH * scale.place(time)).toFixed(1);
  const y = (value: number): string => (HEIGHT * (1 - (value - low) / span)).toFixed(1);
  return readings
    .map(({ start, end, value }, index) => {
      if (value === null) return '';
      if (shape === 'bars') return `M${x(start)} ${HEIGHT}V${y(value)}H${x(end)}V${HEIGHT}Z`;
      const follows = (readings[index - 1]?.value ?? null) !== null;
      // The empty stroke shows a reading that stands alone as a dot.
      return `${follows ? 'L' : 'M'}${x(start)} ${y(value)}h0`;
    })
    .join('');
}

interface LaneRowProps {
  lane: Lane;
  scale: Scale;
  /** The time under the pointer. */
  cursor: number | null;
}

export function LaneRow({ lane, scale, cursor }: LaneRowProps): JSX.Element {
  const { name, owner, link, shape, color, before, during, describe } = lane;
  return (
    <div className="lane" role="group" aria-label={`${name} ${owner}`.trim()}>
      <div className="lane-label">
        <div className="clip" title={name}>
          {link ? <To to={link}>{name}</To> : name}
        </div>
        <div className="row">
          {owner && (
            <span className="muted clip" title={owner}>
              {owner}
            </span>
          )}
          {cursor === null ? (
            <Shift before={describe(before)} during={describe(during)} />
          ) : (
            <strong className="shift">{describe(valueAt(lane, cursor))}</strong>
          )}
        </div>
      </div>
      <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} preserveAspectRatio="none" aria-hidden>
        <path className={`lane-${shape}`} style={{ color }} d={pathOf(lane, scale)} />
      </svg>
    </div>
  );
}
