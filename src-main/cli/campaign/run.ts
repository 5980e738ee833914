import { resolve } from 'node:path';
import { describeFailure, toResult } from '@contract/failure';
import { SECOND } from '@contract/time';
import type { Command } from 'commander';
import { STOP_SIGNALS } from '../../jobs/stopSignals';
import { connect } from '../connect';
import { requireWritable } from '../experiment/window';
import { openTargetFile } from '../openTargetFile';
import { warn } from '../output';
import { readPlan, type CampaignFlags } from './plan';
import { printOutcome, printPlan } from './report';
import type { Venue } from './venue';

const ONLY_FOR_TARGETS = { maxWait: '--max-wait', settle: '--settle', step: '--step' };

async function openVenue(flags: CampaignFlags): Promise<Venue> {
  const { target, server, caFile } = flags;
  if (target !== undefined) {
    return (await import('./onTarget')).targetVenue(await openTargetFile(target), flags);
  }
  if (server !== undefined) {
    return (await import('./onServer')).serverVenue(await connect({ server, caFile }), flags);
  }
  return (await import('./simulated')).simulatedVenue(flags);
}

/** Gives a new signal at each call, for the next Ctrl+C. None of them ends the process. */
function listenForSignals(): () => AbortSignal {
  let current = new AbortController();
  let last = -Infinity;
  // After SIGHUP the terminal is gone, and a message to it must not end the undo.
  process.stderr.on('error', () => undefined);
  for (const name of STOP_SIGNALS) {
    process.on(name, () => {
      // npm passes on the signal that the terminal has already sent.
      if (performance.now() > last + SECOND) current.abort();
      last = performance.now();
    });
  }
  return () => (current = new AbortController()).signal;
}

/** Gives the exit code. */
export async function runCampaign(flags: CampaignFlags, command: Command): Promise<number> {
  const { out, target, dryRun } = flags;
  if (out === undefined && !dryRun) command.error('error: give --out, or --dry-run for the plan.');
  const path = resolve(out ?? '');
  if (target !== undefined && path === resolve(target)) {
    command.error('error: --out would replace the target file.');
  }
  for (const [key, flag] of target === undefined ? Object.entries(ONLY_FOR_TARGETS) : []) {
    if (command.getOptionValueSource(key) === 'cli')
      command.error(`error: ${flag} needs --target.`);
  }

  const venue = await openVenue(flags);
  const plan = readPlan(flags, venue, command);
  await venue.check(plan);
  if (dryRun) {
    await printPlan(plan, flags);
    return 0;
  }
  await requireWritable(path);
  const nextSignal = listenForSignals();
  const run = await venue.run(plan, path, nextSignal());
  const { stop, save } = run;
  if (stop) warn(`arena: ${describeFailure(stop, 'en')}`);
  if (stop && save) warn('Saving what has run. Ctrl+C gives that up.');
  const saved = save && (await toResult(() => save(nextSignal())));
  return printOutcome(run, { path, saved }, flags);
}
