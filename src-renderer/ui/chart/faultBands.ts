import { faultEnd, type Fault } from '@contract/faults';
import type { Shape } from 'plotly.js';
import { faultColor } from '../palette';
import type { TimeAxis } from './timeAxis';

/** Shades the time of each fault, for `layout.shapes`. The outline keeps a short one visible. */
export function faultBands(faults: Fault[], axis: TimeAxis): Partial<Shape>[] {
  return faults.map((fault) => ({
    type: 'rect',
    layer: 'below',
    xref: 'x',
    yref: 'paper',
    x0: axis.toX(fault.start),
    x1: axis.toX(faultEnd(fault)),
    y0: 0,
    y1: 1,
    fillcolor: `${faultColor(fault.type)}26`,
    line: { color: faultColor(fault.type), width: 1, dash: 'dot' },
  }));
}
