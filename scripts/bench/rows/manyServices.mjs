import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { below, hex, START_MS } from '../generate/traffic.mjs';
import { median, timeArena } from '../measure.mjs';

const [FEW, MANY] = [50, 500];
const FAULT = { from: 600, to: 900 };
const CAUSE = 7;
const METRICS = ['cpu', 'memory', 'latency_p50', 'latency_p99', 'errors', 'qps', 'threads', 'disk'];
const START = START_MS / 1000;

/** @param {number} index */
const nameOf = (index) => `svc${index}x`;
/** @param {number} index the services form a tree, in which each calls up to three others */
const callerOf = (index) => Math.floor((index - 1) / 3);
/** @param {number} index @returns {number[]} from the entry down to that service */
const pathTo = (index) => (index === 0 ? [0] : [...pathTo(callerOf(index)), index]);
/** @param {number} index @param {number} second */
const isSlow = (index, second) => second >= FAULT.from && pathTo(CAUSE).includes(index);

/** Every service has the same metrics, and as many requests end at it. @param {number} count */
function filesOf(count) {
  const metrics = ['timestamp,cmdb_id,kpi_name,value'];
  const spans = ['timestamp,cmdb_id,span_id,trace_id,duration,parent_span,operation_name'];
  for (let second = 0; second <= FAULT.to; second += 15) {
    for (let index = 0; index < count; index += 1) {
      for (const name of METRICS) {
        const factor = name.startsWith('latency') && isSlow(index, second - 1) ? 30 : 1;
        metrics.push(`${START + second},${nameOf(index)}-0,${name},${factor * (100 + below(10))}`);
      }
      const [trace, path] = [hex(32), pathTo(index)];
      const added = second >= FAULT.from && path.includes(CAUSE) ? 300_000 : 0;
      for (const [depth, at] of path.entries()) {
        const start = (START + second) * 1e6 + index * 20_000 + depth * 1000;
        const duration =
          2000 * (path.length - depth) + below(300) + (isSlow(at, second) ? added : 0);
        const parent = depth > 0 ? `s${depth - 1}` : '';
        spans.push(`${start},${nameOf(at)}-0,s${depth},${trace},${duration},${parent},serve`);
        // A span of its own makes the rest of a caller's time its work, not its way back.
        if (depth < path.length - 1)
          spans.push(`${start},${nameOf(at)}-0,w${depth},${trace},500,s${depth},work`);
      }
    }
  }
  return { 'metrics.csv': metrics, 'spans.csv': spans };
}

/** @param {string} scratch @param {number} count */
async function timeDiagnosis(scratch, count) {
  const [folder, home] = [join(scratch, `${count}`), join(scratch, 'home')];
  await mkdir(folder);
  for (const [name, lines] of Object.entries(filesOf(count))) {
    await writeFile(join(folder, name), `${lines.join('\n')}\n`);
  }
  await timeArena(home, ['inspect', folder]);
  const window = [`--at=${START + FAULT.from}`, `--for=${FAULT.to - FAULT.from}s`];
  const times = [];
  for (let run = 0; run < 3; run += 1) {
    const opening = await timeArena(home, ['inspect', folder]);
    const { ms, stdout } = await timeArena(home, ['diagnose', folder, ...window, '--json']);
    const first = JSON.parse(stdout)[0].suspects[0].service;
    if (first !== nameOf(CAUSE)) throw new Error(`${first} was ranked first of ${count}.`);
    times.push(ms - opening.ms);
  }
  return median(times);
}

/** @type {import('../work.mjs').Work} */
export async function manyServices(scratch) {
  const few = await timeDiagnosis(scratch, FEW);
  return [
    {
      work: `Diagnosis of ${MANY} services`,
      ours: await timeDiagnosis(scratch, MANY),
      peer: { name: `ours of ${FEW}`, value: few },
      target: { timesPeer: MANY / FEW },
      note: 'the cause is first in both',
    },
  ];
}
