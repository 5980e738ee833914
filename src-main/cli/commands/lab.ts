import { MAX_SEED } from '@contract/seeds';
import { Option, type Command } from 'commander';
import { STOP_SIGNALS } from '../../jobs/stopSignals';
import type { LabOptions } from '../../server';
import { findHome } from '../../storage/home';
import { integerFlag } from '../flags';
import { printJson, warn } from '../output';

interface LabFlags {
  port: number;
  host: string;
  seed?: number;
  target?: string;
  allowHost?: string[];
  allowUnconfined?: boolean;
}

const HELP = `
The first line printed is {"url","apiKey"}. The key is the owner's.
With --target, registration is off, and stopping the lab undoes its active faults.

Environment:
  ARENA_HOME       where the lab keeps its data
  ARENA_SMTP_URL   mail server for sign-up codes, such as smtps://user:password@host
  ARENA_SMTP_FROM  sender of that mail`;

export function addLabCommand(program: Command): void {
  program
    .command('lab')
    .description('run a lab without a window, on the simulated shop or on a target')
    .addOption(new Option('--target <file>', 'serve your own system').conflicts('seed'))
    .option('--port <n>', 'port to listen on; 0 picks a free one', integerFlag(0, 65_535), 0)
    .option('--host <host>', 'address to listen on', '127.0.0.1')
    .option(
      '--allow-host <name>',
      'a further name that clients may call the lab by (repeatable)',
      (name: string, earlier: string[] | undefined) => [...(earlier ?? []), name],
    )
    .option('--seed <n>', 'seed of a new lab (default: 1)', integerFlag(0, MAX_SEED))
    .option('--allow-unconfined', 'where there is no sandbox, run uploaded algorithms without one')
    .option('--json', 'accepted for scripts; the output is always JSON')
    .addHelpText('after', HELP)
    .action(runLab);
}

async function runLab(flags: LabFlags): Promise<void> {
  const { port, host, seed, allowHost: allowHosts, allowUnconfined } = flags;
  // Listening from the start makes a signal during start-up a clean stop too.
  const stopped = new Promise((resolve) => {
    // On a target, a second signal must not end the process while it undoes its faults.
    const listen = flags.target === undefined ? 'once' : 'on';
    for (const signal of STOP_SIGNALS) process[listen](signal, resolve);
  });
  hideSqliteNotice();
  const { labOptionsFromEnv, READER_SCRIPT, startLab } = await import('../../server');
  const { dataDir, target } = await chooseSystem(flags.target);
  const fromEnv = labOptionsFromEnv(process.env);
  const lab = await startLab({
    ...fromEnv,
    readerScript: READER_SCRIPT,
    dataDir,
    target,
    port,
    host,
    seed,
    allowHosts,
    allowUnconfined,
  });
  try {
    await printJson({ url: lab.url, apiKey: lab.issueOwnerKey('command line') });
    const what = target
      ? `the target ${target.file.target.name}, with its labels`
      : 'simulated data,';
    warn(`The lab is running on ${what} kept in ${dataDir}. Press Ctrl+C to stop it.`);
    await stopped;
  } finally {
    await lab.close();
  }
}

async function chooseSystem(path?: string): Promise<Pick<LabOptions, 'dataDir' | 'target'>> {
  const home = findHome();
  if (path === undefined) return { dataDir: home.lab };
  const { readTarget } = await import('../../backends/target');
  const { targetLabFolder } = await import('../../server');
  const file = await readTarget(path);
  return {
    dataDir: targetLabFolder(home, file.path),
    target: { file, home, secrets: process.env },
  };
}

/** Node 24 calls its SQLite experimental on stderr, which users can do nothing about. */
function hideSqliteNotice(): void {
  process.removeAllListeners('warning').on('warning', ({ name, message }) => {
    if (name !== 'ExperimentalWarning' || !message.includes('SQLite')) warn(`${name}: ${message}`);
  });
}
