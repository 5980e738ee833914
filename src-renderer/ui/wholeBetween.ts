/** The whole number that was typed, or null if it is none or out of bounds. */
export function wholeBetween(text: string, least: number, most: number): number | null {
  // An input method in Chinese mode types full-width digits.
  const digits = text.normalize('NFKC').trim();
  const value = /^\d+$/.test(digits) ? Number(digits) : NaN;
  return value >= least && value <= most ? value : null;
}
