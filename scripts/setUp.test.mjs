import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { buffer } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ZipFile } from 'yazl';
import { makePrivateCa, startProxy } from '../src-main/client/testing/network';
import { scratchFolder } from '../src-main/testing/files';
import { makeMachine, runtimeScript } from './testing/machine.mjs';

const onLinux = describe.runIf(process.platform === 'linux');
const FALLBACK = 'home/.cache/arena-workstation/electron-41.1.0/electron';
const NO_GTK = '#!/bin/sh\necho "libgtk-3.so.0: cannot open shared object file" >&2\nexit 127\n';

/** Debian with no package installed. `electron` is what has been downloaded, or null. */
function debian(options, electron = runtimeScript('Electron')) {
  const machine = makeMachine(options);
  machine.addProgram('dpkg-query');
  machine.addProgram('apt-get');
  if (electron === null) return machine;
  machine.write('app/node_modules/electron/dist/electron', electron);
  machine.write('app/node_modules/electron/path.txt', 'electron');
  return machine;
}

onLinux('a command', () => {
  test.each([
    ['an Electron that starts', runtimeScript('Electron'), 'Electron'],
    ['an Electron without GTK', NO_GTK, 'own Node'],
    ['no Electron', null, 'own Node'],
  ])('installs nothing on Node 24 with %s', async (_case, electron, runtime) => {
    const machine = debian({ nodeVersion: '24.0.0' }, electron);
    expect(await machine.run(['arena.mjs', '--help'])).toEqual({
      code: 0,
      stdout: `${runtime} ran --help\n`,
      stderr: '',
    });
    expect(machine.calls('apt-get')).toEqual([]);
  });

  test('tries Electron once, and again when it has changed', async () => {
    const machine = debian({ nodeVersion: '24.0.0' });
    const electron = 'app/node_modules/electron/dist/electron';
    machine.write(electron, `#!/bin/sh\necho "electron $1" >> ${machine.at('calls')}\n`);
    for (let run = 0; run < 2; run++) await machine.run(['arena.mjs']);
    const started = `electron ${machine.at('app/out/main/cli.js')}`;
    expect(machine.calls('electron')).toEqual(['electron --version', started, started]);
    machine.write(electron, NO_GTK);
    expect((await machine.run(['arena.mjs', 'logs'])).stdout).toBe('own Node ran logs\n');
  });

  test('fetches Node once, where there is an old one and no GTK', async () => {
    const machine = debian({}, NO_GTK);
    machine.write('node', runtimeScript('fetched Node'));
    const create = `[ "$1" != create ] || install -D ${machine.at('node')} "$5/bin/node"`;
    machine.addProgram('micromamba', create);
    const stdout = 'fetched Node ran logs\n';
    const stderr = expect.stringContaining('Fetching it from conda-forge');
    expect(await machine.run(['arena.mjs', 'logs'])).toEqual({ code: 0, stdout, stderr });
    expect(await machine.run(['arena.mjs', 'logs'])).toEqual({ code: 0, stdout, stderr: '' });
  });

  test('says what to do where nothing can run it', async () => {
    const machine = debian({}, NO_GTK);
    const { code, stderr } = await machine.run(['arena.mjs', '--help']);
    expect([code, machine.calls('apt-get')]).toEqual([1, []]);
    expect(stderr).toMatch(/libgtk-3\.so\.0.*Node 24 or later.*apt-get install libgtk-3-0/s);
  });

  test('leaves keytar for the window, which tries it once', async () => {
    const machine = debian();
    machine.write('app/package-lock.json', '{"packages": {}}');
    machine.write('app/electron.vite.config.ts', '');
    machine.write('app/node_modules/electron-vite/bin/electron-vite.js', '');
    for (const name of ['src-main', 'src-preload', 'src-renderer', 'resources']) {
      mkdirSync(machine.at('app', name));
    }
    machine.addProgram('npm');
    const installs = [];
    for (const script of ['arena.mjs', 'start.mjs', 'start.mjs']) {
      expect((await machine.run([script])).code).toBe(0);
      installs.push(machine.calls('npm').length);
    }
    expect(installs).toEqual([0, 1, 1]);
  });
});

onLinux("the window's system packages", () => {
  test.each([
    ['with no terminal', {}, false, true],
    ['on a terminal of CI', { typed: '', env: { CI: 'true' } }, false, true],
    ['after Enter', { typed: '\n' }, true, true],
    ['after "y"', { typed: 'y\n' }, true, true],
    ['after "n"', { typed: 'n\n' }, true, false],
    ['after Ctrl+D', { typed: '\x04' }, true, false],
  ])('%s', async (_case, options, isAsked, isInstalled) => {
    const machine = debian();
    const { stdout } = await machine.run(['start.mjs'], options);
    expect(stdout).toContain('Electron ran open');
    expect({
      isAsked: stdout.includes('[Y/n]'),
      isInstalled: machine.calls('apt-get').some((call) => /install.*libgtk-3-0/.test(call)),
      showsCommand: stdout.includes('sudo apt-get install'),
    }).toEqual({ isAsked, isInstalled, showsCommand: !isInstalled });
  });
});

onLinux("Electron's download", () => {
  const { version } = JSON.parse(readFileSync('node_modules/electron/package.json', 'utf8'));
  const NAME = `electron-v${version}-linux-${process.arch}.zip`;

  /** A machine, and a mirror on loopback whose zip has the checksum that the machine expects. */
  async function withMirror() {
    const zip = new ZipFile();
    zip.addBuffer(Buffer.from(runtimeScript('downloaded')), 'electron', { mode: 0o100755 });
    zip.end();
    const content = await buffer(zip.outputStream);
    const { caFile, tls } = makePrivateCa(scratchFolder());
    const server = createServer(tls, ({ url }, response) => {
      if (url === `/v${version}/${NAME}`) response.end(content);
      else if (url.startsWith('/changed/')) response.end('something else');
      else response.writeHead(404).end();
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close());
    const url = `https://127.0.0.1:${server.address().port}/`;
    const machine = makeMachine({ mirror: url });
    const checksums = { [NAME]: createHash('sha256').update(content).digest('hex') };
    machine.write('app/node_modules/electron/checksums.json', JSON.stringify(checksums));
    const start = (env) =>
      machine.run(['start.mjs'], { env: { NODE_EXTRA_CA_CERTS: caFile, ...env } });
    async function proxy(options) {
      const started = await startProxy({ url }, options);
      onTestFinished(started.close);
      return started;
    }
    return { machine, url, start, proxy };
  }

  test.each([
    ['HTTPS_PROXY', (url) => ({ HTTPS_PROXY: url }), 1],
    ['a proxy with no scheme', (url) => ({ https_proxy: new URL(url).host }), 1],
    ['NO_PROXY', (url) => ({ HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' }), 0],
  ])('honours the mirror and %s', async (_case, settings, tunnels) => {
    const { start, proxy } = await withMirror();
    const { url, seen } = await proxy();
    expect(await start(settings(url))).toMatchObject({ code: 0, stdout: 'downloaded ran open\n' });
    expect(seen.map(({ method }) => method)).toEqual(Array(tunnels).fill('CONNECT'));
  });

  test('says why it failed, and what to set', async () => {
    const { start, proxy, url } = await withMirror();
    const refusing = (await proxy({ tunnel: 407 })).url.replace('//', '//me:hunter2@');
    for (const [env, reason] of [
      [{ HTTPS_PROXY: refusing }, /failed: .*407.* for https:/],
      [{ HTTPS_PROXY: 'socks4://me:hunter2@127.0.0.1:1' }, /HTTPS_PROXY must be an http/],
      [{ NODE_EXTRA_CA_CERTS: '' }, /failed: .*certificate/],
      [{ ELECTRON_MIRROR: `${url}missing/` }, /failed: .*404/],
      [{ ELECTRON_MIRROR: `${url}changed/` }, /failed: .*checksum/],
      [{ ELECTRON_MIRROR: url.replace('//', '//me:hunter2@') }, /failed: .*credentials/],
    ]) {
      const { code, stderr } = await start(env);
      expect(code).toBe(1);
      expect(stderr).toMatch(reason);
      expect(stderr).toMatch(/HTTPS_PROXY.*ELECTRON_MIRROR/);
      expect(stderr).not.toMatch(/hunter2|^\s+at /m);
    }
  });

  test('names the fallback, and is tried again only by another route', async () => {
    const { machine, start, url } = await withMirror();
    machine.write(FALLBACK, runtimeScript('fallback'));
    const broken = { ELECTRON_MIRROR: `${url}missing/` };
    const [first, second] = [await start(broken), await start(broken)];
    expect([first.stdout, second.stdout]).toEqual(Array(2).fill('fallback ran open\n'));
    expect(first.stderr).toContain('404');
    expect(second.stderr).toMatch(/^Electron's download is out of reach.*pgadmin4-desktop\.\n$/);
    expect((await start()).stdout).toBe('downloaded ran open\n');
  });
});
