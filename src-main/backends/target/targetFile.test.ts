import { globSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describeFailure } from '@contract/failure';
import { RULES_IN_CHINESE } from '@contract/targets/rules';
import { secretNames } from '@contract/targets/target';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../testing/files';
import { IS_WINDOWS } from '../../testing/systems';
import { targetId } from './openTarget';
import { parseTarget, readTarget } from './targetFile';

const HEAD = 'version: 1\nname: staging\n';
const PROMETHEUS = `${HEAD}metrics:\n  kind: prometheus\n  url: http://127.0.0.1:9090\n`;
const WHOLE = `${HEAD}metrics: { kind: prometheus, url: 'http://127.0.0.1:9090' }
traces:  { kind: jaeger, service: { namespace: obs, name: jaeger, port: 16686 } }
logs:    { kind: opensearch, url: 'https://logs.example', index: 'logs-*', auth: { bearerEnv: LOGS_TOKEN } }
faults:  { kind: chaos-mesh, kubeconfig: ./kubeconfig, context: staging, namespaces: [shop] }
probes:
  - { name: front page, kind: http, url: 'http://127.0.0.1:8080/', every: 2s, auth: { headersEnv: { X-Key: KEY } } }
  - { name: few errors, kind: promql, query: 'sum(rate(errors_total[1m]))', below: 5, failures: 2 }
`;

function refusalOf(text) {
  try {
    parseTarget(text, '/any/t.yaml');
    return null;
  } catch (error) {
    return error;
  }
}

test('a file with every section is read, and names its secrets', () => {
  const { target } = parseTarget(WHOLE, 't.yaml');
  expect(target.faults.namespaces).toEqual(['shop']);
  expect(secretNames(target)).toEqual(['LOGS_TOKEN', 'KEY']);
});

test.each([
  ['version: 2\nname: a\nfuture: 1\n', 'has version 2, and this release reads version 1'],
  ['', 'is not a target file'],
  ['- a\n', 'is not a target file'],
  [`${HEAD}name: again\n`, 'line 3: this is not valid YAML'],
  [`${HEAD}logs: *nowhere\n`, 'line 3: this is not valid YAML'],
  ['version: 1\n', 'line 1: name is missing'],
  [`${HEAD}metric: {}\n`, 'line 3: metric is not known. Did you mean metrics?'],
  [PROMETHEUS.replace('url', 'ulr'), 'line 5: metrics.ulr is not known. Did you mean url?'],
  [`${PROMETHEUS}  auth:\n    bearerenv: A\n`, 'line 7: metrics.auth.bearerenv is not known. Did'],
  [`${PROMETHEUS}  colour: red\n`, 'line 6: metrics.colour is not known. Remove it'],
  [`${HEAD}traces:\n  kind: zipkin\n`, 'line 4: traces.kind must be one of jaeger, tempo'],
  [`${HEAD}traces:\n  url: http://a\n`, 'line 3: traces.kind must be one of jaeger, tempo'],
  [`${HEAD}traces: { kind: jaeger, url: 'a:1' }\n`, 'traces.url must be an http or https URL'],
  [`${HEAD}traces: { kind: jaeger }\n`, 'line 3: traces needs a url, or a service'],
  [`${HEAD}logs: { kind: files, paths: a.log }\n`, 'logs.paths must be a list'],
  [`${HEAD}maxRows: 0\n`, 'line 3: maxRows must be over 0'],
  [
    WHOLE.replace('jaeger, service', "jaeger, url: 'http://a', service"),
    'line 4: traces has both url and service',
  ],
  [WHOLE.replace(/faults:.*\n/, ''), 'line 4: traces.service is reached through a cluster'],
  [WHOLE.replace(/metrics:.*\n/, ''), 'line 8: probes[1] is a PromQL probe'],
  [WHOLE.replace('every: 2s', 'every: soon'), 'line 8: probes[0].every must be a duration'],
  [WHOLE.replace('every: 2s', 'every: 5'), 'line 8: probes[0].every must be a duration'],
  [WHOLE.replace('failures: 2', 'timeout: 1.5'), 'line 9: probes[1].timeout must be a duration'],
  [
    `${HEAD}faults: { kind: commands, services: {}, templates: { a: { start: [a], stop: [b], timeout: 30 } } }\n`,
    'line 3: faults.templates.a.timeout must be a duration',
  ],
])('mistake %# is named with its line', (text, message) => {
  const refusal = refusalOf(text);
  expect(refusal.message).toContain(message);
  expect(describeFailure(refusal, 'zh')).not.toMatch(/must|\{\w+\}/);
});

test.each([
  [`${PROMETHEUS}  auth: { username: me, password: hunter-2 }\n`, 'metrics.auth.password holds'],
  [`${PROMETHEUS}  token: hunter-2\n`, 'metrics.token holds'],
  [`${PROMETHEUS}  headers: { Authorization: Bearer hunter-2 }\n`, 'metrics.headers holds'],
  [`${PROMETHEUS}  headers: { X-Api-Key: hunter-2 }\n`, 'headers["X-Api-Key"] holds'],
  [PROMETHEUS.replace('//', '//me:hunter-2@'), 'metrics.url holds'],
  [PROMETHEUS.replace('9090', '9090/?api_key=hunter-2'), 'metrics.url holds'],
  [`${PROMETHEUS}  proxy: http://me:hunter-2@proxy\n`, 'metrics.proxy holds'],
  [`${PROMETHEUS}  auth: { bearerEnv: hunter-2 }\n`, 'must be the name of a variable'],
  [`${PROMETHEUS}  auth: { bearerEnv: "hunter-2 }\n`, 'not valid YAML'],
])('a secret in the file is refused, and not quoted (%#)', (text, message) => {
  const refusal = refusalOf(text);
  expect(refusal.message).toContain(message);
  expect(JSON.stringify(refusal.params)).not.toContain('hunter');
});

test("each of the schemas' own messages reads in Chinese", () => {
  const rules = globSync('src-preload/contract/targets/*.ts')
    .filter((path) => !/ailures\.ts$/.test(path))
    .flatMap(
      (path) =>
        readFileSync(path, 'utf8').match(/(?<=')(must (?!hold no )|needs |takes )[^']+/g) ?? [],
    );
  expect(rules).toContain('must be an http or https URL');
  expect(rules.filter((rule) => !(rule in RULES_IN_CHINESE))).toEqual([]);
});

test('any damage gives a target or a failure of ours', () => {
  const place = fc.nat(WHOLE.length);
  fc.assert(
    fc.property(place, fc.nat(12), fc.string({ maxLength: 3 }), (at, cut, added) => {
      const refusal = refusalOf(WHOLE.slice(0, at) + added + WHOLE.slice(at + cut));
      expect(refusal?.name ?? 'Failure').toBe('Failure');
    }),
    { numRuns: 300, seed: 1 },
  );
});

test.skipIf(IS_WINDOWS)(
  'a file is read as Windows saves it, and its identity outlasts edits and links',
  async () => {
    const folder = scratchFolder();
    const [path, link] = [join(folder, 'a.yaml'), join(folder, 'link.yaml')];
    writeFileSync(path, '\uFEFFversion: 1\r\nname: 预发布\r\n', 'utf16le');
    expect((await readTarget(path)).target.name).toBe('预发布');
    const id = targetId(path);
    writeFileSync(path, HEAD);
    symlinkSync(path, link);
    expect(targetId(link)).toBe(id);
    expect(targetId(join(folder, 'b.yaml'))).not.toBe(id);
    await expect(readTarget(folder)).rejects.toMatchObject({ code: 'file-is-folder' });
  },
);
