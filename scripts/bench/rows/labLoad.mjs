import { once, setMaxListeners } from 'node:events';
import { get } from 'node:http';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { withLab } from '../lab.mjs';
import { median } from '../measure.mjs';
import { amount } from '../report.mjs';

const READERS = 20;
const ROUNDS = 50;
const HOUR = 3600;

const FAULT = {
  app: 'cartservice',
  pods: ['cartservice-0'],
  duration: '5m',
  schedule: '0 0 1 1 *',
  inject_type: 'experiment',
  fault_type: 'pod',
  selected_template: 'pod',
  start_now: true,
};

/**
 * Reads an hour of `/log` again and again, until `signal` ends it.
 * @param {import('../lab.mjs').Lab} lab
 * @param {{ hoursAgo: number, bytes: number }} reader
 * @param {AbortSignal} signal
 */
async function readLogs({ url, apiKey }, reader, signal) {
  const end = Math.floor(Date.now() / 1000) - reader.hoursAgo * HOUR;
  const options = { headers: { authorization: `apikey ${apiKey}` }, agent: false, signal };
  try {
    for (;;) {
      const request = get(`${url}/log?start_time=${end - HOUR}&end_time=${end}`, options);
      /** @type {import('node:http').IncomingMessage} */
      const response = (await once(request, 'response'))[0];
      if (response.statusCode !== 200) throw new Error(`/log answered ${response.statusCode}`);
      await finished(response.on('data', (chunk) => (reader.bytes += chunk.length)));
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

/**
 * Injects a fault, and times stopping it.
 * @param {import('../lab.mjs').Lab} lab
 * @param {string} name
 */
async function timeStop(lab, name) {
  await lab.call('/chaosmesh/inject', { data: { ...FAULT, name } });
  const { ms, data } = await lab.call('/gameday/stop', { name });
  if (!data.stopped.includes(name)) throw new Error(`Stop answered ${JSON.stringify(data)}`);
  return ms;
}

/** @type {import('../work.mjs').Work} */
export function labLoad(scratch) {
  return withLab(join(scratch, 'home'), async (lab) => {
    await lab.ask();
    const done = new AbortController();
    setMaxListeners(2 * READERS, done.signal);
    const readers = Array.from({ length: READERS }, (_, hoursAgo) => ({ hoursAgo, bytes: 0 }));
    const reading = Promise.all(readers.map((reader) => readLogs(lab, reader, done.signal)));
    const [lists, stops] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
    const began = performance.now();
    try {
      for (let round = 0; round < ROUNDS; round++) {
        await Promise.race([reading, sleep(200)]);
        lists.push(await lab.ask());
        stops.push(await timeStop(lab, `stopped-${round}`));
      }
    } finally {
      done.abort();
    }
    await reading;
    const seconds = (performance.now() - began) / 1000;
    const bytes = readers.map((reader) => reader.bytes);
    if (bytes.includes(0)) throw new Error('A reader got nothing.');
    const [least, most] = [Math.min(...bytes), Math.max(...bytes)].map((n) => amount(n, 'bytes'));
    const pace = amount(bytes.reduce((sum, one) => sum + one) / seconds, 'bytes');
    const load = `the readers got ${least} to ${most} each, ${pace}/s in all`;
    return Object.entries({ '`/podlist`': lists, Stop: stops }).map(([what, times]) => ({
      work: `Slowest ${what} while ${READERS} clients read \`/log\``,
      ours: Math.max(...times),
      target: { max: 250 },
      note: `median ${amount(median(times))} of ${ROUNDS}; ${load}`,
    }));
  });
}
