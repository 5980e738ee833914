import { formatShare } from './numbers';

/** For a narrow column: a tiny share is not spelt out. */
export const formatShortShare = (share: number): string =>
  share > 0 && share < 0.001 ? '<0.1%' : formatShare(share);

/** In whole percent. Here too, only all is 100% and only none is 0%. */
export function formatWholeShare(share: number): string {
  if (share > 0 && share < 0.01) return '<1%';
  return share > 0.99 && share < 1 ? '>99%' : `${Math.round(100 * share)}%`;
}
