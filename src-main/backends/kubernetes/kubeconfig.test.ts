import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { startProxy } from '../../client/testing/network';
import { reply, serve } from '../http/testing/servers';
import { listNamespaces, openCluster } from '.';
import { IS_WINDOWS } from '../../testing/systems';
import { credentialCommand, readKubeconfig } from './kubeconfig';
import { makeCertificate } from './testing/certificate';
import { kubeconfigOf } from './testing/cluster';

const SECRET = 'sesame-7f3a9c1e5b';
const NO_ITEMS = { metadata: {}, items: [] };

let folder;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'arena-kubeconfig-'));
  mkdirSync(join(folder, 'kube'));
  // No test may find a cluster of this machine's.
  vi.stubEnv('HOME', folder);
  vi.stubEnv('USERPROFILE', folder);
  vi.stubEnv('KUBECONFIG', '');
  vi.stubEnv('KUBERNETES_SERVICE_HOST', '');
});
afterEach(() => rmSync(folder, { recursive: true }));

function write(name, content, mode = undefined) {
  const path = join(folder, 'kube', name);
  writeFileSync(path, typeof content === 'string' ? content : stringify(content), { mode });
  return path;
}

/** An API server that answers every list with nothing, and a kubeconfig for it. */
async function setUp(user, { cluster = {}, tls = {}, handler = () => NO_ITEMS, place = {} } = {}) {
  const { cert, key } = makeCertificate(
    join(folder, 'kube'),
    'server',
    'IP:127.0.0.1,DNS:api.test',
  );
  const server = await serve(handler, { cert, key, ...tls });
  const entry = { server: server.url, 'certificate-authority': 'server.crt', ...cluster };
  const rewrite = (other, more = {}) => write('config', kubeconfigOf({ ...entry, ...more }, other));
  rewrite(user);
  const open = () =>
    openCluster({ kubeconfig: 'kube/config', namespaces: ['a'] }, { folder, ...place });
  const sent = () => server.requests.map(({ headers }) => headers.authorization);
  return { server, open, sent, rewrite };
}

const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

function skipAhead(millis) {
  const now = performance.now() + millis;
  vi.spyOn(performance, 'now').mockReturnValue(now);
}

describe('finding a context', () => {
  const fileWith = (name, server, more = {}) => ({
    clusters: [{ name: 'shared', cluster: { server } }],
    contexts: [{ name, context: { cluster: 'shared', namespace: 'shop' } }],
    ...more,
  });

  test('merges the files of KUBECONFIG as kubectl does', async () => {
    const first = write('first', fileWith('one', 'https://one.test', { 'current-context': 'one' }));
    const second = write(
      'second',
      fileWith('two', 'https://two.test', { 'current-context': 'two' }),
    );
    vi.stubEnv('KUBECONFIG', [join(folder, 'gone'), first, second, first].join(delimiter));
    const common = { server: 'https://one.test', namespace: 'shop', command: null };
    expect(await readKubeconfig(undefined, folder)).toEqual({
      currentContext: 'one',
      contexts: [
        { name: 'one', ...common },
        { name: 'two', ...common },
      ],
    });
  });

  test('takes the one in the home folder, and guesses no cluster without it', async () => {
    const path = join(folder, '.kube', 'config');
    await expect(listNamespaces({}, { folder })).rejects.toMatchObject({
      code: 'kubeconfig-missing',
      params: { path },
    });
    mkdirSync(join(folder, '.kube'));
    writeFileSync(path, stringify(fileWith('home', 'https://one.test')));
    for (const kubeconfig of [undefined, '~/.kube/config']) {
      expect((await readKubeconfig(kubeconfig, '/')).contexts).toMatchObject([{ name: 'home' }]);
    }
  });

  test.each([
    [`users:\n- name: a\n  user: {token: ${SECRET}\n   x: [`, {}, 'kubeconfig-invalid', 'config:3'],
    [`users: [{name: a, user: ${SECRET}}]`, {}, 'kubeconfig-invalid', 'users.0.user'],
    [fileWith('one', 'https://one.test'), {}, 'kubeconfig-no-context', 'one of: one'],
    [
      fileWith('one', 'https://one.test'),
      { context: 'x' },
      'kubeconfig-unknown-context',
      'has: one',
    ],
    [
      fileWith('one', '', { clusters: null }),
      { context: 'one' },
      'kubeconfig-incomplete',
      'shared',
    ],
    [
      fileWith('one', `https://a:${SECRET}@one.test`),
      { context: 'one' },
      'kubeconfig-bad-address',
      'one',
    ],
  ])(
    'says what is wrong with a file, and quotes no secret (%#)',
    async (content, ref, code, words) => {
      const kubeconfig = write('config', content);
      const failure = await failureOf(listNamespaces({ kubeconfig, ...ref }, { folder }));
      expect(failure.code).toBe(code);
      expect(failure.message).toContain(words);
      expect(failure.message).not.toContain(SECRET);
    },
  );

  test('keeps to its cluster when the file changes', async () => {
    const { open, sent, rewrite } = await setUp({ token: 'first' });
    const cluster = open();
    await cluster.inventory();
    rewrite({ token: 'second' });
    skipAhead(60_000);
    await cluster.inventory();
    expect(sent()).toEqual(['Bearer first', 'Bearer first']);
  });
});

describe('credentials', () => {
  test.each([
    [{ token: SECRET }, `Bearer ${SECRET}`],
    [{ tokenFile: 'token' }, `Bearer ${SECRET}`],
    [{ username: 'a', password: SECRET }, `Basic ${btoa(`a:${SECRET}`)}`],
  ])('sends %j, and hides it where an answer quotes it', async (user, expected) => {
    write('token', `${SECRET}\n`);
    const handler = ({ headers }) => reply(500, { message: `Got ${headers.authorization}` });
    const { open, sent } = await setUp(user, { handler });
    const { message } = await failureOf(open().inventory());
    expect(sent()).toEqual([expected]);
    expect(message).toMatch(/Got \w+ \[secret\]$/);
  });

  test('presents a client certificate that lies beside the kubeconfig', async () => {
    const { cert } = makeCertificate(join(folder, 'kube'), 'client');
    const tls = { ca: cert, requestCert: true };
    const user = { 'client-certificate': 'client.crt', 'client-key': 'client.key' };
    const { open, server, rewrite } = await setUp(user, { tls });
    await open().inventory();
    rewrite({});
    await expect(open().inventory()).rejects.toMatchObject({ name: 'Failure' });
    rewrite({ ...user, 'client-key': 'server.key' });
    await expect(open().inventory()).rejects.toMatchObject({ code: 'kubeconfig-bad-credentials' });
    rewrite({ ...user, 'client-key': 'gone.key' });
    await expect(open().inventory()).rejects.toMatchObject({ code: 'file-missing' });
    expect(server.requests).toHaveLength(1);
  });

  test('trusts only the stated authority, unless told not to check', async () => {
    const { open, server, rewrite } = await setUp(
      {},
      { cluster: { 'certificate-authority': null } },
    );
    await expect(open().inventory()).rejects.toMatchObject({ code: 'certificate-untrusted' });
    rewrite({}, { 'certificate-authority': 'server.crt', 'tls-server-name': 'other.test' });
    await expect(open().inventory()).rejects.toMatchObject({ code: 'certificate-invalid' });
    rewrite({}, { 'insecure-skip-tls-verify': true });
    await open().inventory();
    expect(server.requests).toHaveLength(1);
  });

  test('goes through the proxy-url', async () => {
    const { open, server, sent, rewrite } = await setUp({});
    const proxy = await startProxy(server);
    onTestFinished(proxy.close);
    rewrite({ token: SECRET }, { 'proxy-url': proxy.url });
    await open().inventory();
    expect(proxy.seen).toMatchObject([{ method: 'CONNECT', url: new URL(server.url).host }]);
    expect(sent()).toEqual([`Bearer ${SECRET}`]);
  });

  test('sends no token without TLS', async () => {
    const server = await serve(() => NO_ITEMS);
    const kubeconfig = write('config', kubeconfigOf({ server: server.url }, { token: SECRET }));
    expect(await listNamespaces({ kubeconfig }, { folder })).toEqual([]);
    expect(JSON.stringify(server.requests)).not.toContain(SECRET);
  });

  test('says when the server is no Kubernetes', async () => {
    const { open } = await setUp({}, { handler: () => ({ status: 'success' }) });
    await expect(open().inventory()).rejects.toMatchObject({ code: 'api-wrong-kind' });
  });
});

describe.skipIf(IS_WINDOWS)('an exec plugin', () => {
  const exec = {
    apiVersion: 'client.authentication.k8s.io/v1',
    command: './login',
    args: ['a b; c'],
    env: [{ name: 'PROFILE', value: 'staging' }],
  };
  const log = () => join(folder, 'runs');
  const runs = () => (existsSync(log()) ? readFileSync(log(), 'utf8').trim().split('\n') : []);
  const plugin = (body) =>
    write(
      'login',
      `#!/bin/sh\necho "$1|$PROFILE|$KUBERNETES_EXEC_INFO" >>${log()}\n${body}\n`,
      0o755,
    );
  const tokenUntil = (expiry) =>
    `echo '{"status":{"token":"run-'$(wc -l <${log()})'","expirationTimestamp":"${expiry}"}}'`;

  test('is shown without being run, and then runs once for many requests', async () => {
    const path = plugin(tokenUntil('2999-01-01T00:00:00Z'));
    const { open, sent } = await setUp({ exec });
    const shown = ['PROFILE=staging', path, 'a b; c'];
    expect(await credentialCommand({ kubeconfig: 'kube/config' }, folder)).toEqual(shown);
    expect((await readKubeconfig('kube/config', folder)).contexts[0].command).toEqual(shown);
    const cluster = open();
    expect(runs()).toEqual([]);

    await Promise.all([cluster.inventory(), cluster.inventory()]);
    skipAhead(60_000);
    await cluster.inventory();
    expect(sent()).toEqual(Array(3).fill('Bearer run-1'));
    const info = {
      apiVersion: exec.apiVersion,
      kind: 'ExecCredential',
      spec: { interactive: false },
    };
    expect(runs()).toEqual([`a b; c|staging|${JSON.stringify(info)}`]);
  });

  test('is shown without its secrets, but with all that it would run', async () => {
    const harmless = ['get-token', 'cluster', '--token=/a/file', 'token=$(other)'];
    const args = [`--oidc-client-secret=${SECRET}`, '--password', SECRET, ...harmless];
    const env = [{ name: 'AWS_SECRET_ACCESS_KEY', value: SECRET }];
    write('config', kubeconfigOf({}, { exec: { command: 'login', args, env } }));
    expect(await credentialCommand({ kubeconfig: 'kube/config' }, folder)).toEqual([
      'AWS_SECRET_ACCESS_KEY=[secret]',
      'login',
      '--oidc-client-secret=[secret]',
      '--password',
      '[secret]',
      ...harmless,
    ]);
  });

  test('hides a secret with punctuation, and any value of a secret variable', async () => {
    const runnable = ['--token', './run', '--token', '--eval', 'token=a;b', 'token=`b`'];
    const args = ['--client-secret=.abc', '--password', 'P@$$w0rd!', ...runnable];
    const env = [
      { name: 'AAD_USER_PRINCIPAL_PASSWORD', value: 'P@ssw0rd!' },
      { name: 'S3_SECRET_KEY', value: '/a b;$(c)' },
      { name: 'LD_PRELOAD', value: 'token=a' },
    ];
    write('config', kubeconfigOf({}, { exec: { command: 'login', args, env } }));
    expect(await credentialCommand({ kubeconfig: 'kube/config' }, folder)).toEqual([
      'AAD_USER_PRINCIPAL_PASSWORD=[secret]',
      'S3_SECRET_KEY=[secret]',
      'LD_PRELOAD=token=a',
      'login',
      '--client-secret=[secret]',
      '--password',
      '[secret]',
      ...runnable,
    ]);
  });

  test('hides the credentials in an address, unless they could run', async () => {
    const args = ['--proxy=http://me:p@ss@proxy:3128', 'curl https://key@sso/a@b', 'x://a;b;@c'];
    const env = [
      { name: 'HTTPS_PROXY', value: 'http://me:p&w@proxy' },
      { name: 'http_proxy', value: 'me:pw@proxy:3128' },
      { name: 'ACCOUNT', value: 'me@shop.test' },
      { name: 'BASH_ENV', value: 'x://a:$(b)@c' },
    ];
    write('config', kubeconfigOf({}, { exec: { command: 'login', args, env } }));
    expect(await credentialCommand({ kubeconfig: 'kube/config' }, folder)).toEqual([
      'HTTPS_PROXY=http://[secret]@proxy',
      'http_proxy=[secret]@proxy:3128',
      'ACCOUNT=me@shop.test',
      'BASH_ENV=x://a:$(b)@c',
      'login',
      '--proxy=http://[secret]@proxy:3128',
      'curl https://[secret]@sso/a@b',
      'x://a;b;@c',
    ]);
  });

  test('runs again once its token has expired', async () => {
    plugin(tokenUntil('2001-01-01T00:00:00Z'));
    const { open, sent } = await setUp({ exec });
    const cluster = open();
    await cluster.inventory();
    skipAhead(60_000);
    await cluster.inventory();
    expect(sent()).toEqual(['Bearer run-1', 'Bearer run-2']);
  });

  test('runs only as it was approved', async () => {
    const path = plugin(tokenUntil('2999-01-01T00:00:00Z'));
    const place = { approvedCommands: [['PROFILE=staging', path, 'a b; c']] };
    const { open, rewrite } = await setUp({ exec: { ...exec, args: ['other'] } }, { place });
    await expect(open().inventory()).rejects.toMatchObject({ code: 'kubeconfig-command-changed' });
    expect(runs()).toEqual([]);
    rewrite({ exec });
    await open().inventory();
    expect(runs()).toHaveLength(1);
  });

  test.each([
    [`echo ${SECRET} >&2; exit 1`, './login', 'kubeconfig-command-failed'],
    [`echo ${SECRET}`, './login', 'kubeconfig-command-failed'],
    ['read password', './login', 'kubeconfig-command-failed'],
    ['', './absent', 'kubeconfig-command-missing'],
  ])('that fails is named, and not quoted (%#)', async (body, command, code) => {
    plugin(body);
    const { open, server } = await setUp({ exec: { ...exec, command } });
    const failure = await failureOf(open().inventory());
    expect(failure).toMatchObject({ code, params: { program: join(folder, 'kube', command) } });
    expect(failure.message).not.toContain(SECRET.slice(0, 6));
    expect(server.requests).toEqual([]);
  });

  test('is the only way in which a kubeconfig runs a program', async () => {
    const command = plugin(tokenUntil('2999-01-01T00:00:00Z'));
    const provider = (name) => ({
      'auth-provider': { name, config: { 'cmd-path': command, exec: { command } } },
    });
    const { open, rewrite } = await setUp(provider('gcp'));
    await expect(open().inventory()).rejects.toMatchObject({ code: 'kubeconfig-unsupported' });
    rewrite(provider('oidc'));
    await open().inventory();
    expect(runs()).toEqual([]);
  });
});
