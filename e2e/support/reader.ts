import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from '@playwright/test';
import { patternOf, squeezed, stepsOf } from '../../scripts/testing/manual.mjs';

const SHOP_PORT = '18480';
const ENDED = /\nThe command ended with (\d+)\n/;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return String(port);
}

/** Several tests may each run a shop. */
function moveShop(folder, port) {
  for (const name of ['shop.mjs', 'target.yaml']) {
    const path = join(folder, 'arena-examples/shop', name);
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll(SHOP_PORT, port));
  }
}

/** A terminal with no display. It keeps its folder, aliases and jobs between commands. */
function openTerminal(cwd, home) {
  const unset = ['DISPLAY', 'WAYLAND_DISPLAY', 'FORCE_COLOR', 'npm_package_json'];
  const env = { ...process.env, ARENA_HOME: home };
  for (const name of unset) env[name] = undefined;
  const bash = spawn('bash', ['-O', 'expand_aliases'], { cwd, env, detached: true });
  let screen = '';
  bash.stdout.setEncoding('utf8').on('data', (text) => (screen += text));
  bash.stdin.write('exec 2>&1\n');
  return {
    screen: () => screen,
    clear: () => void (screen = ''),
    /** Returns the exit code. */
    async type(command) {
      bash.stdin.write(`${command}\nprintf '\\nThe command ended with %s\\n' $?\n`);
      await expect.poll(() => screen, { timeout: 200_000, intervals: [50] }).toMatch(ENDED);
      const code = Number(ENDED.exec(screen)[1]);
      screen = screen.replace(ENDED, '');
      return code;
    },
    close: () => process.kill(-bash.pid),
  };
}

/**
 * Types a page's commands in `scratch`, and compares what they print with the page. `arena` is the
 * README's alias for `launcher`, made in the folder `root`.
 */
export async function followPage(page, { scratch, root, launcher }) {
  const alias = readFileSync('README.md', 'utf8')
    .split('\n')
    .find((line) => line.startsWith('alias arena=') && line.includes(launcher));
  const port = await freePort();
  const terminal = openTerminal(root, join(scratch, 'home'));
  const shown = () => squeezed(terminal.screen().replaceAll(`:${port}/`, `:${SHOP_PORT}/`));

  async function follow({ commands, output, exitCode }) {
    terminal.clear();
    for (const command of commands) {
      // The window has tests of its own. Here the command must get as far as looking for a display.
      const opensWindow = command.startsWith('arena open ');
      expect(await terminal.type(command), shown()).toBe(opensWindow ? 1 : exitCode);
      if (opensWindow) expect(shown()).toContain('There is no display');
      if (command === 'arena examples') moveShop(scratch, port);
    }
    // A command in the background prints later.
    await expect.poll(shown).toMatch(patternOf(output));
  }

  try {
    await follow({ commands: [alias, `cd '${scratch}'`], output: '', exitCode: 0 });
    for (const step of stepsOf(page)) await test.step(step.commands[0], () => follow(step));
  } finally {
    terminal.close();
  }
}
