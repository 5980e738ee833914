/**
 * A success rate rests at 1 or 100, and never passes it. Gives that top, or null for other readings.
 * Where `usual` may itself include faults, `slack` is the share by which it may fall short.
 */
export function successRateTop(
  usual: number,
  highest: number,
  slack = { reached: 0, neverReached: 0 },
): number | null {
  const top = highest <= 1 ? 1 : 100;
  const shortfall = highest === top ? slack.reached : slack.neverReached;
  return highest <= top && (usual === top || usual > (1 - shortfall) * top) ? top : null;
}
