import { CHAOS_MESH_TEMPLATES, TEMPLATES, type FaultType } from '@contract/faults/faults';
import { seriesColor } from '@contract/seriesColor';

export { seriesColor };

// They mark lines, bars and borders. Text keeps the theme's colour, and always names the thing too.
const FAULT_COLORS = Object.fromEntries(
  CHAOS_MESH_TEMPLATES.map((template) => [TEMPLATES[template].type, TEMPLATES[template].color]),
) as Record<FaultType, string>;
const NEUTRAL = '#8f99a8';
/** For a label that names only the kind of fault. */
const KIND_COLORS = {
  http: FAULT_COLORS['http-delay'],
  net: FAULT_COLORS.delay,
  network: FAULT_COLORS.delay,
  stress: FAULT_COLORS.cpu,
  pod: FAULT_COLORS['pod-failure'],
  io: FAULT_COLORS['io-delay'],
  control: NEUTRAL,
};
/** For types that their users named, such as a target's commands. */
// prettier-ignore
const OWN_TYPE_COLORS = [
  '#4c86c6', '#ee7733', '#009988', '#b45bb0', '#c4a622', '#33b1e0', '#ee3377',
];

/** Any odd number spreads names. This one gives each service of the lab a colour of its own. */
const HASH_FACTOR = 10713;

const hashOf = (name: string): number =>
  new TextEncoder().encode(name).reduce((sum, byte) => (sum * HASH_FACTOR + byte) >>> 0, 0) >>> 8;

const faultColors = Object.entries({ ...FAULT_COLORS, ...KIND_COLORS });

/** Other data sets name types their own way: `cpu_contention` takes the colour of `cpu`. */
export function faultColor(type: string): string {
  const words = type.toLowerCase().split(/[^a-z]+/);
  const kin =
    faultColors.find(([name]) => name === type) ??
    faultColors.find(([name]) => words.includes(name));
  return kin?.[1] ?? OWN_TYPE_COLORS[hashOf(type) % OWN_TYPE_COLORS.length] ?? NEUTRAL;
}

export const serviceColor = (service: string): string => seriesColor(hashOf(service));

const DASHES = ['solid', 'dash', 'dot', 'dashdot'] as const;
export type Dash = (typeof DASHES)[number];

/** Tells lines apart without their colour. */
export const seriesDash = (index: number): Dash => DASHES[index % DASHES.length] ?? 'solid';

/** The theme's colours for canvases and charts, which cannot read theme.css. */
export const THEME_COLORS = {
  light: {
    surface: '#ffffff',
    text: '#1c2127',
    muted: '#5f6b7c',
    grid: '#e5e8eb',
    danger: '#cd4246',
  },
  dark: {
    surface: '#252a31',
    text: '#f6f7f9',
    muted: '#abb3bf',
    grid: '#383e47',
    danger: '#fa999c',
  },
};
