// DuckDB stops at every occurrence of a needle's first character. A part of the needle that starts
// with a rare one rules out most texts sooner.

/** From the most frequent in logs. Any other character, such as a capital, is rarer still. */
const BY_FREQUENCY = '" e0ta1s2orcind3456789lpumfbghvywkxjqz';
/** A shorter part would be found in too many texts. */
const MIN_HINT_LENGTH = 4;

function rarityOf(text: string): number {
  const rank = BY_FREQUENCY.indexOf(text.charAt(0));
  return rank < 0 ? BY_FREQUENCY.length : rank;
}

const rarest = (texts: string[]): string =>
  texts.reduce((best, text) => (rarityOf(text) > rarityOf(best) ? text : best), texts[0] ?? '');

/** The end of an ASCII text that is quickest to seek. */
export const rarestEnd = (text: string): string =>
  rarest(
    Array.from({ length: Math.max(1, text.length - MIN_HINT_LENGTH + 1) }, (_, at) =>
      text.slice(at),
    ),
  );

const PLAIN_RUN = new RegExp(`[a-zA-Z\\d ]{${MIN_HINT_LENGTH},}`, 'g');

/** A text in lower case that is part of any match of a needle or of a wildcard's expression, or ''. */
export const searchHintOf = (needle: string): string =>
  rarest((needle.match(PLAIN_RUN) ?? []).map((run) => rarestEnd(run.toLowerCase())));
