import { faultEnd, type Fault } from '@contract/faults/faults';
import type { Shape } from 'plotly.js';
import { faultColor } from '../palette';
import type { TimeAxis } from './timeAxis';

/** More dotted outlines than this would hide the data behind a pattern. */
const MAX_DOTTED = 10;

/** How one of a chart's faults is shaded. The outline keeps a short one visible. */
export function bandStyle(
  { type }: Fault,
  all: Fault[],
): { fill: string; stroke: string; isDotted: boolean } {
  const color = faultColor(type);
  const isDotted = all.length <= MAX_DOTTED;
  return { fill: `${color}26`, stroke: isDotted ? color : `${color}55`, isDotted };
}

/** Shades the time of each fault, for `layout.shapes`. */
export function faultBands(faults: Fault[], axis: TimeAxis): Partial<Shape>[] {
  return faults.map((fault) => {
    const { fill, stroke, isDotted } = bandStyle(fault, faults);
    return {
      type: 'rect',
      layer: 'below',
      xref: 'x',
      yref: 'paper',
      x0: axis.toX(fault.start),
      x1: axis.toX(faultEnd(fault)),
      y0: 0,
      y1: 1,
      fillcolor: fill,
      line: { color: stroke, width: 1, dash: isDotted ? 'dot' : 'solid' },
    };
  });
}
