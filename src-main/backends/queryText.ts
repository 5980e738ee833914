// Users' text in PromQL and LogQL, which both take Go's strings and regular expressions.

/** JSON's escapes are also Go's. */
export const quoted = (text: string): string => JSON.stringify(text.toWellFormed());

/** A regular expression for exactly these texts. */
export const oneOf = (texts: Iterable<string>): string =>
  Array.from(new Set(texts), (text) => text.replace(/[\\.+*?()|[\]{}^$]/g, '\\$&')).join('|');
