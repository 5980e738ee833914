import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflate64Zip, SEVEN_ZIP } from '../src-main/formats/testing/deflate64Zip';
import { writeIncidentFolder } from '../src-main/cli/examples/incident';
import { expect, test } from './support/app';
import { run } from './support/cli';
import { HAS_DPKG, runMainLoop } from './support/mainLoop';

test('the .deb, unpacked outside the checkout, runs the main loop, Python and the command line', async ({
  launch,
  scratch,
}) => {
  test.skip(!HAS_DPKG, 'A .deb needs dpkg');
  test.setTimeout(900_000);
  const [release, root] = [join(scratch, 'release'), join(scratch, 'root')];

  await test.step('package, and unpack as dpkg would', async () => {
    const env = { ...process.env, ELECTRON_BUILDER_COMPRESSION_LEVEL: '1' };
    await run(process.execPath, ['scripts/package.mjs', release], { env });
    const made = (ending) =>
      join(
        release,
        readdirSync(release).find((name) => name.endsWith(ending)),
      );
    expect(await run('tar', ['-tzf', made('.tar.gz')])).toMatch(/^arena-workstation\/arena$/m);
    expect(await run('dpkg-deb', ['--field', made('.deb'), 'Depends'])).toContain('libsecret-1-0');
    await run('dpkg-deb', ['--extract', made('.deb'), root]);
    rmSync(release, { recursive: true });

    const entry = readFileSync(
      join(root, 'usr/share/applications/arena-workstation.desktop'),
      'utf8',
    );
    const [, icon] = /^Icon=(.+)$/m.exec(entry);
    const [, command] = /^Exec=(\S+)/m.exec(entry);
    expect(existsSync(join(root, `usr/share/icons/hicolor/512x512/apps/${icon}.png`))).toBe(true);
    expect(existsSync(join(root, 'usr/bin', command))).toBe(true);
  });

  const packaged = join(root, 'opt/arena-workstation/arena-workstation');
  const app = await runMainLoop(() => launch({ packaged }), scratch);
  expect(await app.electron.evaluate(({ app }) => app.isPackaged)).toBe(true);

  await test.step("the bundled libraries' licences ship with it", async () => {
    const licences = await app.electron.evaluate(({ app }) =>
      process
        .getBuiltinModule('fs')
        .readFileSync(`${app.getAppPath()}/out/renderer/licences.md`, 'utf8'),
    );
    for (const name of ['react', '@blueprintjs/core', 'plotly.js', 'cytoscape']) {
      expect(licences).toContain(`## ${name} - `);
    }
  });

  await test.step('the lab trains a Python package', async () => {
    await app.call('archives.close');
    await app.call('lab.start');
    const template = join(scratch, 'template.zip');
    await app.saveTo(template);
    await app.call('algorithms.download', { what: 'splitTemplate' });
    await expect.poll(() => existsSync(template)).toBe(true);
    await app.pick(template);
    const types = await app.call('algorithms.types');
    const algorithmId = await app.call('algorithms.import', {
      name: 'packaged',
      typeId: types.find(({ name }) => /classif/i.test(name)).id,
      datasetTypes: ['metric'],
      isSplit: true,
      fileId: (await app.call('algorithms.pick', { what: 'package' })).id,
    });
    await app.call('containers.create', { name: 'packaged', cpus: 1, memoryGigabytes: 1 });
    const [{ fireTime }] = await app.call('faults.saved', { profileId: 'lab' });
    const range = { start: fireTime - 600_000, end: fireTime + 600_000 };
    await app.call('algorithms.train', { algorithmId, name: 'first', run: { range } });
    await expect
      .poll(() => app.call('tasks.list', { page: 1, pageSize: 1 }), { timeout: 120_000 })
      .toMatchObject({ items: [{ status: 'finished' }] });
  });

  const arena = (...args) =>
    run(join(root, 'usr/bin/arena'), args, {
      cwd: scratch,
      env: { ...process.env, ARENA_HOME: join(scratch, 'other-home') },
    });
  await test.step('the arena command reads the saved window', async () => {
    const summary = await arena('inspect', 'window.zip', '--json');
    expect(JSON.parse(summary).faults).toMatchObject([{ service: 'cartservice', type: 'cpu' }]);
  });

  await test.step("and an incident's own files, and runs a study", async () => {
    await writeIncidentFolder(join(scratch, 'incident'));
    expect(JSON.parse(await arena('inspect', 'incident', '--json'))).toMatchObject({
      format: 'json-logs, prometheus, jaeger',
      problems: [],
    });
    const study = { type: 'rca', datasets: ['window.zip'], algorithms: [{ builtin: 'diagnosis' }] };
    writeFileSync(join(scratch, 'study.yaml'), JSON.stringify({ version: 1, ...study }));
    const { runs } = JSON.parse(await arena('study', 'study.yaml', '--out', 'results', '--json'));
    expect(runs).toMatchObject([{ algorithm: 'diagnosis', status: 'finished' }]);
  });

  await test.step('and a Deflate64 zip, with the part of its library that ships', async (step) => {
    step.skip(!SEVEN_ZIP, '7-Zip is absent');
    const lines = Array.from({ length: 100 }, (_, line) => `2025-03-01T10:00:00Z line ${line}\n`);
    const zip = deflate64Zip(scratch, { 'cart.log': lines.join('') });
    expect(await arena('logs', zip, '--count')).toBe('100\n');
  });
});
