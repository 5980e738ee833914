import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { stringify } from 'yaml';

/** Answers with the status that was last asked for, as in `/answer/500`. It ends with its parent. */
const SERVICE = `
  let status = 200;
  const server = require('node:http').createServer(({ url }, response) => {
    status = Number(url.split('/answer/')[1] ?? status);
    response.writeHead(status).end();
  });
  server.listen(0, '127.0.0.1', () => console.log(String(server.address().port)));
  process.stdin.on('end', () => process.exit()).resume();`;

async function startService() {
  const child = spawn(process.execPath, ['-e', SERVICE], { stdio: ['pipe', 'pipe', 'inherit'] });
  const [port] = await once(createInterface(child.stdout), 'line');
  const url = `http://127.0.0.1:${port}`;
  return {
    url,
    pid: child.pid,
    isFrozen: () => String(execFileSync('ps', ['-o', 'stat=', '-p', `${child.pid}`])).includes('T'),
    answer: (status) => fetch(`${url}/answer/${status}`),
    end: () => child.kill('SIGKILL'),
  };
}

/** For a test in which the probe must notice that `web` is frozen. */
export const IMPATIENT = { probeTimeout: '5s' };

/** Two real processes that can be frozen. Only `web` has a probe, which outwaits a busy machine. */
export async function startProcessTarget(folder, { probeTimeout = '2m' } = {}) {
  const [web, worker] = await Promise.all([startService(), startService()]);
  const path = join(folder, 'target.yaml');
  const target = {
    version: 1,
    name: 'two processes',
    faults: {
      kind: 'commands',
      services: { web: { pid: web.pid }, worker: { pid: worker.pid, pod: 'box-17' } },
      templates: {
        freeze: { start: ['kill', '-STOP', '{pid}'], stop: ['kill', '-CONT', '{pid}'] },
        broken: { start: ['false'], stop: ['true'] },
        sticky: { start: ['true'], stop: ['test', '!', '-e', 'jam'] },
      },
    },
    probes: [
      {
        name: 'front page',
        kind: 'http',
        url: web.url,
        every: '200ms',
        timeout: probeTimeout,
        failures: 1,
      },
    ],
  };
  const write = (changes = {}) => writeFileSync(path, stringify({ ...target, ...changes }));
  write();
  /** While it is jammed, a sticky fault cannot be undone. */
  const jam = (isJammed) =>
    isJammed
      ? writeFileSync(join(folder, 'jam'), '')
      : rmSync(join(folder, 'jam'), { force: true });
  return {
    path,
    target,
    write,
    jam,
    web,
    worker,
    end: () => [web, worker].forEach(({ end }) => end()),
  };
}

/** The body of `/chaosmesh/inject` that freezes the worker at once. */
export const freezeForm = (changes = {}) => ({
  data: {
    name: 'freeze-worker',
    app: 'worker',
    pods: ['box-17'],
    duration: '2m',
    schedule: '0 0 1 1 *',
    start_now: true,
    inject_type: 'experiment',
    fault_type: 'command',
    selected_template: 'command',
    command: 'freeze',
    ...changes,
  },
});
