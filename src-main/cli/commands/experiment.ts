import { MINUTE, SECOND } from '@contract/time';
import { InvalidArgumentError, type Command } from 'commander';
import { addEffectOptions } from '../effectFlags';
import type { ExperimentFlags } from '../experiment/order';
import { integerFlag, lengthWithinDayFlag, listFlag, waitOption } from '../flags';

const HELP = `
Exit codes:
  0  the fault ran for its whole duration, and the window was saved
  3  a probe refused or stopped it
  1  anything else went wrong, or it was stopped by hand`;

function nameFlag(text: string): string {
  if (/^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$/.test(text)) return text;
  throw new InvalidArgumentError('Use at most 63 lower-case letters, digits and inner hyphens.');
}

export function addExperimentCommand(program: Command): void {
  const command = program
    .command('experiment')
    .description('put one fault into a target now, save the labelled window and diagnose it')
    .requiredOption('--target <FILE>', 'the target file; naming it allows its commands to run')
    .requiredOption('--app <SERVICE>', 'the service to hit')
    .requiredOption('--template <T>', "one of the file's commands, or a built-in fault template")
    .requiredOption('--duration <DURATION>', 'such as 90s or 5m', lengthWithinDayFlag(1))
    .requiredOption('--out <ZIP>', 'the archive to write')
    .addOption(waitOption('--before', 'time to watch before the fault', MINUTE))
    .addOption(waitOption('--after', 'time to watch after it', 30 * SECOND))
    .addOption(waitOption('--settle', 'time for late telemetry to reach its store', 5 * SECOND))
    .option('--name <NAME>', "the fault's name (default: a new one)", nameFlag)
    .option('--pods <LIST>', "comma-separated pods (default: all the service's)", listFlag)
    .option('--step <SECONDS>', 'time between metric points', integerFlag(1, 86_400));
  addEffectOptions(command)
    .option('--target-app <SERVICE>', 'network faults: the other end (default: a peer)')
    .option('--target-pods <LIST>', 'its pods (default: all)', listFlag)
    .option('--json', 'print the outcome and the diagnosis as JSON')
    .addHelpText('after', HELP)
    .action(async (flags: ExperimentFlags) => {
      const { runExperiment } = await import('../experiment/run');
      process.exitCode = await runExperiment(flags, command);
    });
}
