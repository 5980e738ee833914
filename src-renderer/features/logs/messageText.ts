const TOKEN = /"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s"{}[\],:]+/g;
const DEEPEST_INDENT = 20;

/**
 * Indents a message that is a JSON object or array, else gives null. Tokens are copied, never
 * parsed and written again, which would round long ids and drop repeated keys.
 */
export function prettyJson(text: string): string | null {
  if (!/^\s*[{[]/.test(text)) return null;
  try {
    JSON.parse(text);
  } catch {
    return null;
  }
  let depth = 0;
  const newLine = (change: number): string =>
    `\n${'  '.repeat(Math.min((depth += change), DEEPEST_INDENT))}`;
  const pieces = (text.match(TOKEN) ?? []).map((token) => {
    if (token === '{' || token === '[') return token + newLine(1);
    if (token === '}' || token === ']') return newLine(-1) + token;
    if (token === ',') return token + newLine(0);
    return token === ':' ? ': ' : token;
  });
  return pieces.join('');
}

const CONTROL_PICTURES = 0x2400;

/** Draws ESC as ␛, and so for each control character but tab and line feed. */
export function showControls(text: string): string {
  return text.replace(/[^\t\n -\u{10ffff}]/gu, (control) =>
    String.fromCharCode(CONTROL_PICTURES + control.charCodeAt(0)),
  );
}
