const ESCAPE = /\\(?:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))/gi;

/** A program that clips a value may leave half of an emoji, for which DuckDB refuses all the JSON. */
export const withWholeCharacters = (json: string): string =>
  json.replace(ESCAPE, (escape, half?: string) => (half ? '\uFFFD' : escape));
