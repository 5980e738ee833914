/** A process's first format loads the locale's data, which a start need not wait for. */
function formatWith(options: Intl.NumberFormatOptions): (value: number) => string {
  let format: Intl.NumberFormat | undefined;
  return (value) => (format ??= new Intl.NumberFormat('en', options)).format(value);
}

export const formatCount = formatWith({ maximumFractionDigits: 0 });
const formatThreeDigits = formatWith({ maximumSignificantDigits: 3 });

/** Three significant digits, but never fewer than the whole part. */
export const formatNumber = (value: number): string =>
  (Math.abs(value) >= 100 ? formatCount : formatThreeDigits)(value);

/** A share of 1 as a percentage. Only all is 100%, and only none is 0%. */
export const formatShare = (share: number): string =>
  share > 0.999 && share < 1
    ? '>99.9%'
    : `${formatNumber(share < 0.001 ? 100 * share : Math.round(1000 * share) / 10)}%`;

export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.max(0, Math.min(4, Math.floor(Math.log2(Math.abs(bytes)) / 10)));
  return `${formatNumber(bytes / 1024 ** power)} ${units[power] ?? ''}`;
}

/** A metric's reading, in a unit that `metricUnit` gave. */
export function formatValue(value: number | null, unit: string): string {
  if (value === null) return '–';
  if (unit.startsWith('B')) return formatBytes(value) + unit.slice(1);
  return `${formatNumber(value)} ${unit}`.trimEnd();
}
