// Most checks of a cell are about a character that no cell of its batch has. DuckDB drops such a
// check from the plan once it is told so.

const CHARACTERS = { space: ' ', plus: '+' };
type Name = keyof typeof CHARACTERS;
export const WATCHED_CHARACTERS = Object.keys(CHARACTERS) as Name[];

/** SQL that is false only where the batch is known to lack the character. */
export const mayHaveSql = (name: Name): string => `getvariable('lacks_${name}') IS NOT TRUE`;

export const stillLacking = (lacking: Name[], text: Buffer): Name[] =>
  lacking.filter((name) => !text.includes(CHARACTERS[name]));

/** Holds for the later statements of its connection. */
export const stateLackingSql = (lacking: Name[]): string =>
  WATCHED_CHARACTERS.map((name) => `SET VARIABLE lacks_${name} = ${lacking.includes(name)};`).join(
    ' ',
  );
