import { existsSync, globSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import { patternOf, squeezed, stepsOf, tokensOf, TUTORIALS } from './testing/manual.mjs';

const INDEX = 'docs/README.md';
const PAGES = globSync(['README*.md', 'docs/**/*.md']).map((path) => path.replaceAll('\\', '/'));
const TRANSLATED = PAGES.filter((page) => /^(README|docs\/tutorials\/[^.]+)\.md$/.test(page));

const inChinese = (page) => page.replace(/\.md$/, '.zh.md');
const textsOf = (page, type) => tokensOf(page, type).map(({ text }) => text);

/** As GitHub makes them. A repeated heading gets a number. */
function anchorsOf(page) {
  const slugs = textsOf(page, 'heading').map((text) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

const linksOf = (page) =>
  tokensOf(page, 'link', 'image')
    .filter(({ href }) => !/^[a-z]+:/.test(href))
    .map(({ href }) => {
      const [path, anchor] = decodeURI(href).split('#');
      return { href, anchor, file: path ? posix.join(posix.dirname(page), path) : page };
    });

test('every link leads to a file, and to a heading if it names one', () => {
  const anchors = new Map(PAGES.map((page) => [page, anchorsOf(page)]));
  const broken = PAGES.flatMap((page) =>
    linksOf(page)
      .filter(
        ({ file, anchor }) => !(anchor ? anchors.get(file)?.includes(anchor) : existsSync(file)),
      )
      .map(({ href }) => `${page}: ${href}`),
  );
  expect(broken).toEqual([]);
});

test('the index lists every page', () => {
  const listed = [INDEX, ...linksOf(INDEX).map(({ file }) => file)];
  expect(PAGES.filter((page) => page.startsWith('docs/') && !listed.includes(page))).toEqual([]);
});

describe.each(TRANSLATED)('%s and its Chinese twin', (page) => {
  const aspects = {
    headings: (one) => tokensOf(one, 'heading').map(({ depth }) => depth),
    'paragraphs and lists': (one) =>
      tokensOf(one, 'paragraph', 'list_item').map(({ type }) => type),
    'commands and outputs': (one) =>
      tokensOf(one, 'code', 'html').map(({ text }) => text.replace(/ {2,}# .*/g, '')),
    'code in sentences': (one) => textsOf(one, 'codespan').sort(),
    'figures in tables': (one) =>
      tokensOf(one, 'table').map(({ raw }) => raw.match(/\d+(\.\d+)?/g)?.sort()),
    links: (one) =>
      linksOf(one).map(({ file, anchor }) => {
        const english = file.replace('.zh.md', '.md').replace('-zh.png', '-en.png');
        const isTranslated = TRANSLATED.includes(english);
        return [english, isTranslated ? anchorsOf(file).indexOf(anchor) : anchor];
      }),
  };
  test.each(Object.entries(aspects))('have the same %s', (_, read) => {
    expect(read(inChinese(page))).toEqual(read(page));
  });
});

test.each(['en', 'zh'])('bold words in the tutorials are on the screens, in %s', (language) => {
  const sources = [
    ...globSync(`src-renderer/**/locales/${language}.json`),
    'src-preload/contract/faults/templates.ts',
  ];
  const texts = sources.map((path) => readFileSync(path, 'utf8')).join('');
  const missing = TRANSLATED.filter((page) => page.startsWith('docs/'))
    .flatMap((page) => textsOf(language === 'zh' ? inChinese(page) : page, 'strong'))
    .filter((name) => !texts.includes(`"${name}"`) && !texts.includes(`'${name}'`));
  expect(missing).toEqual([]);
});

test("the README's starts are parts of the tutorials, which e2e/tutorials.spec.ts runs", () => {
  const steps = TUTORIALS.flatMap(stepsOf);
  const starts = stepsOf('README.md');
  expect(starts).toHaveLength(1 + TUTORIALS.length);
  for (const { commands, output } of starts) {
    const same = commands.map((command) => steps.find((step) => step.commands.includes(command)));
    expect(same, commands.join('\n')).not.toContain(undefined);
    expect(squeezed(same.map((step) => step.output).join('\n'))).toMatch(patternOf(output));
  }
});

test('an output matches only whole lines, in order, with gaps where the page has them', () => {
  const matches = (output) => patternOf(output).test(squeezed('a  1.0\n\nb 2\nc (3)\n'));
  expect(['a 1.0\nb 2', 'a …\n…\nc (…)', ''].filter(matches)).toHaveLength(3);
  expect(['a 1', 'a 1.0\nc (3)', 'b 2\n…\na 1.0', 'a ...', '2'].filter(matches)).toEqual([]);
});
