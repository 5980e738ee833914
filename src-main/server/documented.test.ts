import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ROUTES } from './testing/routeTable';

const PAGES = ['docs/reference/lab-protocol.md', 'docs/reference/evaluation-routes.md'];

test('the manual names every route of the lab, and no route that it lacks', () => {
  const text = PAGES.map((page) => readFileSync(page, 'utf8')).join('\n');
  const named = Array.from(text.matchAll(/\b(GET|POST|PUT) +`?(\/[\w/]*\w)(?![\w/])/g));
  expect(new Set(named.map(([, method, path]) => `${method} ${path}`))).toEqual(
    new Set(ROUTES.map(({ method, path }) => `${method} ${path}`)),
  );
});
