import { parse } from 'yaml';
import { ok, refusal } from './fakeServer';

const UNUSED = { latency: '', jitter: '', delay: '', size: '', targetapp: '', targetpods: '' };
const TYPES = { pod: 'pod-failure', 'network-delay': 'delay', 'network-loss': 'loss' };
/** Their requests arrive on 8080, which is not the port that the server names. */
const MISSED_BY_HTTP_FAULTS = ['emailservice', 'frontend'];

const isText = (name) => ['1.1', '1.2'].every((version) => parse(name, { version }) === name);

function isDue(schedule, time) {
  const date = new Date(time * 1000);
  const fields = [date.getUTCMinutes(), date.getUTCHours(), date.getUTCDate()];
  fields.push(date.getUTCMonth() + 1, date.getUTCDay());
  return schedule.split(' ').every((field, at) => field === '*' || Number(field) === fields[at]);
}

/**
 * The fault routes of AIOpsArena, and the cluster behind them. Nothing is planned, and faults
 * fire only in `tick(seconds)`, which adds to `history` and gives the names that took effect.
 */
export function unmodifiedFaults(start, history) {
  const saved = new Map();
  /** The server never deletes an object, and applying a finished one again does nothing. */
  const objects = new Set();

  function apply({ item: { name, type, spec }, template }, time) {
    const key = `${type}/${name}`;
    if (!isText(name) || spec.workers > 8192 || objects.has(key)) return false;
    objects.add(key);
    if (type === 'http') return !MISSED_BY_HTTP_FAULTS.includes(spec.app);
    const [, amount, unit] = /^(\d+)(\w+)$/.exec(spec.duration);
    for (const pod of unit === 'ms' ? [] : spec.pods) {
      history.push({
        timestamp: time,
        service: pod.split('-')[0],
        cmdb_id_list: pod,
        failure_type: TYPES[template] ?? template,
        duration: amount * { s: 1, m: 60, h: 3600 }[unit],
      });
    }
    return true;
  }

  const tick = (time) =>
    [...saved.values()]
      .filter((fault) => isDue(fault.item.schedule, time) && apply(fault, time))
      .map(({ item }) => item.name);

  const routes = {
    'GET /chaosmesh/fetch': () => ok([...saved.values()].map(({ item }) => item)),
    'GET /chaosmesh/getfuture': () => ok({ ground_truth: [] }),
    'POST /chaosmesh/inject': ({ json: { data } }) => {
      const { inject_type, fault_type, selected_template, historyLimit, ...fields } = data;
      if (saved.has(data.name)) return refusal('Inject fault failed:已经存在该故障!');
      const spec = { ...UNUSED, correlation: 0, loss: 0, workers: 0, load: 0, ...fields };
      const { name, schedule } = data;
      const item = { name, type: fault_type, schedule, create_time: start, spec };
      saved.set(name, { item, template: selected_template });
      return ok({ message: null });
    },
    'POST /chaosmesh/delete': ({ json: { name } }) => {
      saved.delete(name);
      return ok({ message: null });
    },
  };
  return { routes, tick };
}
