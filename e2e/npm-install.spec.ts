import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { expect, test } from './support/app';
import { run } from './support/cli';
import { followPage } from './support/reader';
import { filesHolding } from './support/secrets';

test.skip(
  !process.env.ARENA_TEST_NPM_INSTALL || process.platform !== 'linux',
  'These download every dependency again. Set ARENA_TEST_NPM_INSTALL=1 to run them, on Linux.',
);

const sources = {
  async 'a packed tarball'(scratch) {
    const listing = await run('npm', ['pack', '--json', '--pack-destination', scratch]);
    return join(scratch, JSON.parse(listing)[0].filename);
  },
  async 'the git repository'() {
    const commit = (await run('git', ['rev-parse', 'HEAD'])).trim();
    const gitFolder = await run('git', ['rev-parse', '--path-format=absolute', '--git-common-dir']);
    return `git+${pathToFileURL(gitFolder.trim())}#${commit}`;
  },
};

for (const [name, locate] of Object.entries(sources)) {
  test(`installing ${name} gives the README's three starts, the lab and the window`, async ({
    scratch,
  }) => {
    test.setTimeout(1_200_000);
    const cwd = join(scratch, 'project');
    const options = { cwd, env: { ...process.env, ARENA_HOME: join(scratch, 'home') } };
    mkdirSync(cwd);
    await run('npm', ['install', '--prefix', cwd, await locate(scratch)], options);
    const arena = join(cwd, 'node_modules/.bin/arena');

    await followPage('README.md', { scratch, root: cwd, launcher: 'node_modules/.bin/arena' });

    const lab = spawn(arena, ['lab', '--port', '0'], options);
    const [firstLine] = await once(createInterface(lab.stdout), 'line');
    expect(JSON.parse(firstLine).url).toMatch(/^http:/);
    lab.kill();
    await once(lab, 'exit');

    // The window shows that it runs by importing files into the library.
    const home = join(scratch, 'window-home');
    mkdirSync(home);
    const window = spawn(arena, ['incident'], {
      cwd: join(scratch, 'arena-examples'),
      env: { ...process.env, ARENA_HOME: home },
    });
    try {
      await expect.poll(() => filesHolding('arena-examples/incident', home)).not.toEqual([]);
    } finally {
      window.kill();
      await once(window, 'exit');
    }
  });
}
