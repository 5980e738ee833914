import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from './app';

const EXCHANGES = resolve('../shared/contract/recorded/exchanges.jsonl');

/** Gives a function that makes `server` repeat AIOpsArena's answers. Skips the test without them. */
export function recordedAnswers(server) {
  test.skip(!existsSync(EXCHANGES), 'The recorded answers are absent');
  const lines = readFileSync(EXCHANGES, 'utf8').trim().split('\n');
  const exchanges = lines.map((line) => JSON.parse(line));
  return (...names) => {
    for (const name of names) {
      const { request, response } = exchanges.find((exchange) => exchange.case === name);
      const { status, content_type, body } = response;
      const answer = { status, headers: { 'content-type': content_type }, body };
      server.routes[`${request.method} ${request.path}`] = () => answer;
    }
  };
}
