// Reads the manual's pages for tests. docs/testing.md describes the marks that a tutorial may carry.
import { readFileSync } from 'node:fs';
import { marked } from 'marked';

export const TUTORIALS = ['your-files', 'your-system', 'your-algorithm'].map(
  (name) => `docs/tutorials/${name}.md`,
);

/** A page's Markdown tokens of the given types, at any depth and in order. */
export function tokensOf(page, ...types) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(page, 'utf8')), (token) => {
    if (types.includes(token.type)) found.push(token);
  });
  return found;
}

/** What a reader types, block by block, with the output and exit code that the page promises. */
export function stepsOf(page) {
  const steps = [];
  const tokens = tokensOf(page, 'code', 'html');
  for (const [index, { type, lang, text }] of tokens.entries()) {
    if (type !== 'code' || (lang === 'text' && tokens[index - 1]?.lang === 'sh')) continue;
    const [, mark = ''] = /^<!-- (.+) -->/.exec(tokens[index - 1]?.raw ?? '') ?? [];
    const [word, value] = mark.split(' ');
    const next = tokens[index + 1];
    if (word === 'file') steps.push({ commands: [`cat ${value}`], output: text, exitCode: 0 });
    else if (lang === 'sh' && mark !== 'not run') {
      steps.push({
        commands: text.split(/(?<!\\)\n/),
        output: next?.lang === 'text' ? next.text : '',
        exitCode: word === 'exit' ? Number(value) : 0,
      });
    } else if (mark !== 'not run')
      throw new Error(`Nothing checks this block of ${page}:\n${text}`);
  }
  return steps;
}

/** Columns are as wide as their widest cell, so the number of spaces says nothing. */
export const squeezed = (text) =>
  text
    .split('\n')
    .map((line) => line.trim().replace(/\s+/g, ' '))
    .filter(Boolean)
    .join('\n');

const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Matches squeezed text that has these whole lines in a row. `…` is any text, or alone any lines. */
export function patternOf(output) {
  const lines = squeezed(output)
    .split('\n')
    .map((line) =>
      line === '…' ? '(?:.*\n)*' : `${line.split(/ ?… ?/).map(escaped).join('.*')}(?:\n|$)`,
    );
  return new RegExp(output ? `^${lines.join('')}` : '', 'm');
}
