import type { Shape } from 'plotly.js';

/** Makes the bands of each colour one shape: Plotly's time goes by the shape, and a day has many. */
export function joinBands(bands: Partial<Shape>[]): Partial<Shape>[] {
  return [...Map.groupBy(bands, ({ fillcolor }) => fillcolor).values()].map((alike) => ({
    ...alike[0],
    type: 'path',
    fillrule: 'nonzero',
    path: alike.map(outline).join(''),
  }));
}

/** In a path, an underscore stands between a date and its time. */
const pathX = (x: unknown): string => String(x).replace('T', '_');

const outline = ({ x0, x1 }: Partial<Shape>): string =>
  `M${pathX(x0)},0H${pathX(x1)}V1H${pathX(x0)}Z`;
