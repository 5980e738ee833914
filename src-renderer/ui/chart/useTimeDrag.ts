import { timeRange, type TimeRange } from '@contract/time';
import { useState, type DOMAttributes, type PointerEvent } from 'react';

/** A hand that clicks may slip by less. */
const MIN_DRAG_PIXELS = 6;

interface Place {
  x: number;
  time: number;
}

interface TimeDrag {
  /** The time under the pointer, while it is over the element and not dragging. */
  hovered: number | null;
  dragged: TimeRange | null;
  events: DOMAttributes<HTMLElement>;
}

/** Tells clicks from drags on an element whose width stands for `range`. */
export function useTimeDrag(
  range: TimeRange,
  onClick: (time: number) => void,
  onDrag?: (range: TimeRange) => void,
): TimeDrag {
  const [pressed, setPressed] = useState<Place | null>(null);
  const [pointer, setPointer] = useState<Place | null>(null);
  const placeOf = ({ clientX: x, currentTarget }: PointerEvent): Place => {
    const { left, width } = currentTarget.getBoundingClientRect();
    const share = Math.min(Math.max((x - left) / width, 0), 1);
    return { x, time: range.start + share * (range.end - range.start) };
  };
  const draggedTo = (place: Place | null): TimeRange | null =>
    onDrag && pressed && place && Math.abs(place.x - pressed.x) >= MIN_DRAG_PIXELS
      ? timeRange(
          Math.round(Math.min(pressed.time, place.time)),
          Math.round(Math.max(pressed.time, place.time)),
        )
      : null;
  const dragged = draggedTo(pointer);

  return {
    hovered: dragged ? null : (pointer?.time ?? null),
    dragged,
    events: {
      onPointerDown: (event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        setPressed(placeOf(event));
      },
      onPointerMove: (event) => setPointer(placeOf(event)),
      onPointerLeave: () => setPointer(null),
      onPointerUp: (event) => {
        const chosen = draggedTo(placeOf(event));
        setPointer(null);
        if (chosen) onDrag?.(chosen);
        else if (pressed) onClick(pressed.time);
      },
      onLostPointerCapture: () => setPressed(null),
    },
  };
}
