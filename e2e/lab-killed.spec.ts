import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { holdingLock, isLocked } from '../src-main/lab/testing/locks';
import { makeZip } from '../src-main/platform/testing/zips';
import { withoutBubblewrap } from './support/algorithms';
import { expect, test } from './support/app';
import { startArena } from './support/cli';

const SOURCE = `import subprocess, sys, time
class Algorithm:
    def __init__(self, user): pass
    def run(self):
${holdingLock.replace(/^/gm, '        ')}`;

async function runLab(home, env) {
  const child = startArena(['lab', '--allow-unconfined'], { home, env });
  const exited = once(child, 'exit');
  const { value } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  const { url, apiKey } = JSON.parse(value);
  const ask = async (path, body) => {
    const headers = { authorization: `apikey ${apiKey}` };
    const answer = await fetch(url + path, { headers, method: body ? 'POST' : 'GET', body });
    const { code, message, data } = await answer.json();
    expect(code, message).toBe(0);
    return data;
  };
  const post = (path, json) => ask(path, JSON.stringify(json));
  return { ask, post, kill: () => (child.kill('SIGKILL'), exited) };
}

async function killDuringRun(scratch, env) {
  const home = join(scratch, 'home');
  const algorithm_name = 'parent';
  const form = new FormData();
  const fields = { algorithm_name, algorithm_type: '1', dataset_type: 'log', is_split: '0' };
  for (const [name, value] of Object.entries(fields)) form.append(name, value);
  const zip = await makeZip({ 'algorithm_app/algorithm.py': SOURCE });
  form.append('uploaded_file', new Blob([zip]), 'parent.zip');
  const now = Math.floor(Date.now() / 1000);

  let lab = await runLab(home, env);
  try {
    const algorithm_id = await lab.ask('/algorithm/import', form);
    await lab.post('/container/start', { algorithm_name, cpu_count: 1, mem_limit: '1g' });
    await lab.post('/taskTemplateCreate', { template_name: 't', algorithm_id, indicator_id: 1 });
    const run = { dataset_range: `${now - 90},${now - 60}`, execute_type: '0' };
    const id = await lab.post('/executeTaskTemplate', { template_id: 1, task_name: 't', ...run });
    const log = async () => (await lab.ask(`/getTaskExecuteLog?id=${id}`)).text;
    await expect.poll(log).toContain('locked');
    const lock = isLocked(join(home, 'lab'));
    expect(lock()).toBe(true);

    await lab.kill();
    await expect.poll(lock).toBe(false);
    lab = await runLab(home, env);
    expect((await lab.ask(`/getTaskExecuteInfo?id=${id}`)).details).toMatchObject({
      status: 'failed',
      failure: { code: 'run-lab-stopped' },
    });
    expect(readdirSync(join(home, 'lab', 'scratch'))).toEqual([]);
  } finally {
    await lab.kill();
  }
}

test('a killed lab leaves no process behind, and no task running', ({ scratch }) =>
  killDuringRun(scratch));

test('nor does a killed lab without a sandbox', ({ scratch }) =>
  killDuringRun(scratch, withoutBubblewrap(scratch)));
