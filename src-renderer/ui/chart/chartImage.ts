import type { Data, Layout } from 'plotly.js';
import { THEME_COLORS } from '../palette';

export type ImageFormat = 'png' | 'svg';

/** Draws a figure for `app.saveFile`. It is always light, as it goes into documents. */
export async function chartImage(
  data: Data[],
  layout: Partial<Layout>,
  format: ImageFormat,
  size: { width: number; height: number },
): Promise<string | Uint8Array<ArrayBuffer>> {
  const { Plotly } = await import('./plotly');
  const { surface, text, grid } = THEME_COLORS.light;
  const axis = { gridcolor: grid, linecolor: grid, zerolinecolor: grid };
  const themed: Partial<Layout> = {
    paper_bgcolor: surface,
    plot_bgcolor: surface,
    font: { color: text, size: 12, family: getComputedStyle(document.body).fontFamily },
    ...layout,
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  };
  const options = { format, ...size, scale: format === 'png' ? 2 : 1 };
  const url = await Plotly.toImage(structuredClone({ data, layout: themed }), options);
  const content = url.slice(url.indexOf(',') + 1);
  if (format === 'svg') return decodeURIComponent(content);
  return Uint8Array.from(atob(content), (byte) => byte.charCodeAt(0));
}
