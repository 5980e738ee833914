/** Gives a whole number below `count`. */
export type Draw = (count: number) => number;

export const pick = <T>(draw: Draw, choices: readonly T[]): T => choices[draw(choices.length)] as T;

export function shuffle<T>(draw: Draw, items: readonly T[]): T[] {
  const left = [...items];
  return items.flatMap(() => left.splice(draw(left.length), 1));
}
