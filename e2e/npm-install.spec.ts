import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { expect, test } from './support/app';
import { run } from './support/cli';
import { filesHolding } from './support/secrets';

test.skip(
  !process.env.ARENA_TEST_NPM_INSTALL || process.platform === 'win32',
  'These download every dependency again. Set ARENA_TEST_NPM_INSTALL=1 to run them.',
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
  test(`installing ${name} gives the command line and the window`, async ({ scratch }) => {
    test.setTimeout(1_200_000);
    const cwd = join(scratch, 'project');
    const options = { cwd, env: { ...process.env, ARENA_HOME: join(scratch, 'home') } };
    mkdirSync(cwd);
    await run('npm', ['install', '--prefix', cwd, await locate(scratch)], options);
    const arena = join(cwd, 'node_modules/.bin/arena');

    writeFileSync(
      join(cwd, 'log.csv'),
      'log_id,timestamp,date,cmdb_id,message\n1,1718651400,2024-06-17T19:10:00.000Z,frontend-0,hello\n',
    );
    expect(await run(arena, ['logs', 'log.csv', '--count'], options)).toBe('1\n');

    const lab = spawn(arena, ['lab', '--port', '0'], options);
    const [firstLine] = await once(createInterface(lab.stdout), 'line');
    expect(JSON.parse(firstLine).url).toMatch(/^http:/);
    lab.kill();
    await once(lab, 'exit');

    // The window shows that it runs by importing a file into the library.
    const home = join(scratch, 'window-home');
    mkdirSync(home);
    const window = spawn(arena, ['log.csv'], { cwd, env: { ...process.env, ARENA_HOME: home } });
    try {
      await expect.poll(() => filesHolding('log.csv', home)).not.toEqual([]);
    } finally {
      window.kill();
      await once(window, 'exit');
    }
  });
}
