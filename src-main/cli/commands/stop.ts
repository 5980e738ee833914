import { describeFailure, toResult, unwrap } from '@contract/failure';
import type { StopReport } from '@contract/faults/gameDay';
import { Option, type Command } from 'commander';
import { connect } from '../connect';
import { openTargetFile } from '../openTargetFile';
import { plain, print, printJson, warn } from '../output';

interface StopFlags {
  target?: string;
  server?: string;
  caFile?: string;
  forget?: string;
  json?: true;
}

export function addStopCommand(program: Command): void {
  const withTarget = (flags: string, about: string): Option =>
    new Option(flags, about).conflicts(['server', 'caFile']);
  program
    .command('stop')
    .description('end every active fault and running campaign on a target or in a lab')
    .addOption(withTarget('--target <FILE>', 'the target file'))
    .option('--server <URL>', 'the lab; ARENA_API_KEY logs in')
    .option('--ca-file <FILE>', "a certificate authority to trust beside the system's")
    .addOption(withTarget('--forget <NAME>', 'give up a failing undo that you have done by hand'))
    .option('--json', 'print the names as JSON')
    .action(async (flags: StopFlags, command: Command) => {
      const { target, server, caFile } = flags;
      if (target !== undefined) return report(await stopOnTarget(target, flags), flags);
      if (server === undefined) {
        command.error("error: required option '--target <FILE>' or '--server <URL>' not specified");
      }
      const client = await connect({ server, caFile });
      await client.accounts.capabilities();
      return report(await client.gameDay.stopAll(), flags);
    });
}

async function stopOnTarget(path: string, { forget }: StopFlags): Promise<StopReport> {
  const { createFaultRunner, RunningCampaigns } = await import('../../backends/safety');
  const { driver, probes, faultsFolder: folder, context } = await openTargetFile(path);
  const result: StopReport = { stopped: [], failed: [] };
  if (!driver) return result;
  const runner = createFaultRunner({ driver, folder, probes, now: context.now });
  // First, so that no campaign starts its next fault. Their failure must not keep a fault in place.
  const asked = await toResult(() => new RunningCampaigns(folder).stopOthers());
  for (const { name, undoFailure: failure } of await runner.stopEverywhere()) {
    if (!failure) result.stopped.push(name);
    else if (name === forget && (await runner.forget(name))) warn(`Forgot the fault ${name}.`);
    else result.failed.push({ name, failure });
  }
  const { names, ended } = unwrap(asked);
  await ended();
  return { ...result, ...(names.length > 0 && { campaigns: names }) };
}

async function report(
  { stopped, failed, campaigns }: StopReport,
  { json }: StopFlags,
): Promise<void> {
  const { warnStillInPlace } = await import('../faultReports');
  for (const { name, failure } of failed) warnStillInPlace(name, failure);
  if (failed.length > 0) process.exitCode = 1;
  else if (stopped.length === 0) warn('No fault was active.');
  if (json) {
    const errors = failed.map(({ name, failure }) => ({
      name,
      message: describeFailure(failure, 'en'),
    }));
    return printJson({ stopped, campaigns, ...(failed.length > 0 && { failed: errors }) });
  }
  for (const name of stopped) await print(plain(`Stopped ${name}`));
  for (const name of campaigns ?? []) await print(plain(`Ended the campaign ${name}`));
}
