// A tiny system to break. `web` calls `prices` and `stock`, and a visitor keeps calling `web`.
// Each service reads its file in data/ for every request, and logs JSON lines to logs/.
import { once } from 'node:events';
import { appendFileSync, copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { answerAsJaeger, startSpan } from './tracing.mjs';

const WEB_PORT = 18480;

process.chdir(import.meta.dirname);
mkdirSync('data', { recursive: true });
mkdirSync('logs', { recursive: true });

async function statusOf(url, headers) {
  const response = await fetch(url, { headers });
  await response.text();
  return response.status;
}

async function handle(service, callees, request, response) {
  const span = startSpan(service, request.headers.traceparent);
  const log = (level, message) => {
    const line = JSON.stringify({ time: new Date(), service, level, message, ...span.ids });
    appendFileSync(`logs/${service}.log`, `${line}\n`);
  };
  try {
    const data = readFileSync(`data/${service}.json`);
    for (const [name, url] of Object.entries(callees)) {
      const status = await statusOf(url, span.headers);
      if (status !== 200) log('warn', `showing the page without ${name}`);
    }
    log('info', 'request served');
    response.end(data);
  } catch (error) {
    log('error', error.message);
    response.writeHead(500).end();
  }
  span.end(response.statusCode);
}

/** Starts a service, and returns its address. Port 0 means any free port. */
async function serve(service, port, callees = {}) {
  copyFileSync('backup.json', `data/${service}.json`);
  const server = createServer((request, response) =>
    request.url.startsWith('/jaeger/')
      ? answerAsJaeger(request, response)
      : handle(service, callees, request, response),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}

const prices = await serve('prices', 0);
const stock = await serve('stock', 0);
const web = await serve('web', WEB_PORT, { prices, stock });

await statusOf(web);
console.log(`The shop is open at ${web}`);
for (;;) {
  await sleep(100);
  await statusOf(web);
}
