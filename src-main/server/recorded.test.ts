import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { sharedFile } from '../testing/files';
import { mailedCode, startTestLab } from './testing/lab';
import { unzip } from './testing/zips';

const FOLDER = sharedFile('contract/recorded');

/** The range that the recorded requests ask about. */
const RECORDED = { start: 1_718_651_400, end: 1_718_652_000 };
const ADDED_MEMBERS = ['name', 'fire_time'];

const exchanges = () =>
  readFileSync(join(FOLDER, 'exchanges.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);

/** Every `path: type` in a value. A time in text also gives its pattern. */
function shapeOf(value, path = '') {
  if (Array.isArray(value)) return value.flatMap((item) => shapeOf(item, `${path}[]`));
  if (value === null) return [`${path}: null`];
  if (typeof value === 'object') {
    return Object.entries(value).flatMap(([key, member]) => shapeOf(member, `${path}.${key}`));
  }
  const isTime = typeof value === 'string' && /^(logstash-)?\d{4}[-.]\d\d[-.]/.test(value);
  return [`${path}: ${isTime ? value.replace(/\d/g, '9') : typeof value}`];
}

/** Sends a recorded request to the lab, and compares the two answers. */
async function replay(lab, name, { json, query } = {}) {
  const { request, response } = exchanges().find((exchange) => exchange.case === name);
  const answer = await lab.call(request.method, request.path, {
    query: { ...request.query, ...query },
    json: request.json && { ...request.json, ...json },
    auth: request.auth === 'none' ? null : undefined,
  });
  expect(answer.status, name).toBe(response.status);
  expect(answer.headers['content-type'], name).toContain(response.content_type);
  if (response.body_file) {
    const recorded = await unzip(readFileSync(join(FOLDER, response.body_file)));
    return { recorded, ours: await unzip(answer.bytes) };
  }

  const recorded = JSON.parse(response.body);
  expect([answer.code, answer.message], name).toEqual([recorded.code, recorded.message]);
  const theirs = new Set(shapeOf(recorded));
  const isAddition = (entry) =>
    !theirs.has(entry) && ADDED_MEMBERS.some((member) => entry.includes(`[].${member}:`));
  const ours = shapeOf(JSON.parse(answer.bytes)).filter((entry) => !isAddition(entry));
  expect(new Set(ours), name).toEqual(theirs);
  return { recorded: recorded.data, ours: answer.data };
}

describe.skipIf(!FOLDER)('answers have the shapes of AIOpsArena', () => {
  test('for the probe, missing credentials and wrong methods', async () => {
    const lab = await startTestLab();
    const served = /^wrong-method-(log|trace|metric|podlist|chaosmesh|register|retrieve|sendEmail)/;
    const wrongMethods = exchanges().filter((exchange) => served.test(exchange.case));
    expect(wrongMethods).toHaveLength(21);
    for (const name of ['probe', 'probe-wrong-prefix', 'auth-none']) await replay(lab, name);
    for (const exchange of wrongMethods) await replay(lab, exchange.case);
  });

  test('for accounts', async () => {
    const lab = await startTestLab();
    const email = 'ada@example.com';
    await replay(lab, 'send-email-register');
    await replay(lab, 'register-wrong-code');
    lab.advance(60);
    await replay(lab, 'register', { json: { code: await mailedCode(lab, email) } });
    for (const by of ['username', 'email']) {
      await replay(lab, `login-${by}-success-with-email-fix`);
      await replay(lab, `login-${by}-wrong-password`);
    }
    await replay(lab, 'send-email-retrieve');
    await replay(lab, 'retrieve-wrong-code');
    lab.advance(60);
    await replay(lab, 'retrieve', { json: { code: await mailedCode(lab, email, 'retrieve') } });
  });

  test('for faults', async () => {
    const lab = await startTestLab({ at: RECORDED.start });
    for (const kind of ['fetch', 'future', 'history']) await replay(lab, `faults-${kind}-empty`);
    for (const kind of [
      ...['pod', 'cpu-daily', 'memory-weekly', 'network-delay', 'network-loss'],
      ...['network-loss-string-target', 'http-delay', 'http-abort', 'ms-duration'],
      'duplicate-name',
    ]) {
      await replay(lab, `inject-${kind}`);
    }

    const saved = await replay(lab, 'faults-fetch');
    const specs = (items) =>
      items.map(({ spec }) => ({ ...spec, targetpods: [spec.targetpods].flat() }));
    expect(specs(saved.ours)).toEqual(specs(saved.recorded));
    const plan = await replay(lab, 'faults-future');
    expect(new Set(plan.ours.ground_truth)).toEqual(new Set(plan.recorded.ground_truth));

    lab.advance(RECORDED.end - RECORDED.start);
    await replay(lab, 'faults-history');
    await replay(lab, 'fault-delete', { json: { name: 'cart-pod' } });
    const { recorded, ours } = await replay(lab, 'export-ground-truth');
    const shape = (files) =>
      new Set(shapeOf(JSON.parse(files['groundtruth/groundtruth.json'].text)));
    expect(shape(ours)).toEqual(shape(recorded));
  });

  test('for monitoring', async () => {
    const lab = await startTestLab({ at: RECORDED.end });
    const short = { query: { end_time: RECORDED.start + 5 } };
    const longAgo = { query: { start_time: 0, end_time: 60 } };
    for (const name of ['pod-list', 'metric-gauge', 'metric-rate', 'spans-empty']) {
      await replay(lab, name);
    }
    for (const span of ['day', 'week', 'two-weeks']) await replay(lab, `log-count-${span}`);
    for (const signal of ['logs', 'traces', 'metric'])
      await replay(lab, `${signal}-empty`, longAgo);
    await replay(lab, 'logs', short);
    const [{ trace_id }] = (await replay(lab, 'traces', short)).ours;
    await replay(lab, 'spans', { query: { trace_id } });
    const names = await replay(lab, 'metric-names');
    expect(names.ours).toEqual(expect.arrayContaining(names.recorded));
  });

  test.each(['logs', 'traces', 'metrics'])('for the export of %s', async (signal) => {
    const lab = await startTestLab({ at: RECORDED.end });
    const query = { end_time: RECORDED.start + 5 };
    const { recorded, ours } = await replay(lab, `export-${signal}`, { query });
    const header = (file) => file?.text.split('\n', 1)[0];
    expect(Object.keys(recorded)).not.toHaveLength(0);
    for (const [name, file] of Object.entries(recorded)) {
      expect([header(ours[name]), ours[name]?.stored], name).toEqual([header(file), file.stored]);
    }
  });
});
