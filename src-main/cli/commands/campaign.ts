import { MAX_SLOTS } from '@contract/faults/campaigns';
import { MAX_SEED } from '@contract/seeds';
import { millis, MINUTE, SECOND } from '@contract/time';
import { Option, type Command } from 'commander';
import type { CampaignFlags } from '../campaign/plan';
import { addEffectOptions } from '../effectFlags';
import { integerFlag, lengthWithinDayFlag, listFlag, timeFlag, waitOption } from '../flags';

const HELP = `
Without --target or --server it runs on the simulated shop, in simulated time.

A setting may name several strengths, and each gets a fault:
  --load 20,50,80    --loss 10..90 (ends and middle)    --latency 100ms..500ms:200ms

Exit codes:
  0  every fault ran, and the data set was saved whole
  3  a probe stopped a fault, or the probes did not pass again
  1  anything else went wrong, or it was stopped by hand

Example:
  arena campaign --template cpu,network-loss --app cartservice,frontend --load 40..80 --out set.zip`;

export function addCampaignCommand(program: Command): void {
  const command = program
    .command('campaign')
    .description('run a series of faults, and save it as a labelled data set')
    .requiredOption(
      '--template <LIST>',
      'comma-separated fault templates or commands, or all',
      listFlag,
    )
    .requiredOption('--app <LIST>', 'comma-separated services to hit, or all', listFlag)
    .option('--out <ZIP>', 'the archive to write')
    .option('--dry-run', 'print the plan and inject nothing')
    .addOption(
      new Option(
        '--target <FILE>',
        'your own system; naming it allows its commands to run',
      ).conflicts(['server', 'caFile']),
    )
    .option('--server <URL>', 'a running lab or a server, in real time; ARENA_API_KEY logs in')
    .option('--ca-file <FILE>', "a certificate authority to trust beside the system's")
    .option('--name <NAME>', "begins each fault's id", 'campaign')
    .option('--seed <N>', 'decides the order and the pods', integerFlag(0, MAX_SEED), 1)
    .option('--repeats <N>', 'rounds of all the faults', integerFlag(1, MAX_SLOTS), 1)
    .option('--controls <N>', 'slots without a fault', integerFlag(0, MAX_SLOTS), 0)
    .addOption(
      new Option('--duration <DURATION>', 'of each fault')
        .argParser(lengthWithinDayFlag(SECOND))
        .default(millis(2 * MINUTE), '2m'),
    )
    .addOption(waitOption('--cool-down', 'calm time after each fault', 3 * MINUTE))
    .addOption(
      new Option('--pods <WHICH>', "all of a service's pods, or one by the seed")
        .choices(['all', 'one'])
        .default('all'),
    )
    .option('--start <TIME>', 'of the first fault (default: as soon as possible)', timeFlag)
    .option(
      '--before <DURATION>',
      'calm time before it (default: 5m; with --target 1m)',
      lengthWithinDayFlag(0),
    )
    .addOption(waitOption('--max-wait', 'with --target: time for the probes to pass', 5 * MINUTE))
    .addOption(waitOption('--settle', 'with --target: time for late telemetry', 5 * SECOND))
    .option(
      '--step <SECONDS>',
      'with --target: time between metric points',
      integerFlag(1, 86_400),
    );
  addEffectOptions(command)
    .option('--json', 'print the plan or the outcome as JSON')
    .addHelpText('after', HELP)
    .action(async (flags: CampaignFlags) => {
      const { runCampaign } = await import('../campaign/run');
      process.exitCode = await runCampaign(flags, command);
    });
}
