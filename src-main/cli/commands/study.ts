import { join } from 'node:path';
import type { StudyResults, StudyRun } from '@contract/evaluation/studies';
import { describeFailure } from '@contract/failure';
import { Option, type Command } from 'commander';
import type { ReportOptions } from '../../evaluation/statistics';
import type { Shard } from '../../evaluation/study';
import { plain, print, printJson, printTable, warn } from '../output';
import { runOptionsOf, shardFlag, withRunFlags, type RunFlags } from '../study/flags';
import { counted, runName, withStudyProgress } from '../study/progress';

interface StudyFlags extends RunFlags, ReportOptions {
  out: string;
  shard?: Shard;
  fresh?: boolean;
  bundle?: string;
  json?: boolean;
}

const HELP = `
A study file, whose paths are relative to it:

  version: 1
  type: rca                    # or anomaly, classification
  datasets: [train-ticket.zip]
  algorithms:
    - builtin: diagnosis
    - name: mine
      package: ./mine          # a folder or a zip
      sweep: { window: [30, 60] }
  seeds: [1, 2, 3]

A finished run is reused until its code, data, parameters, seed or environment change.
The exit code is 1 if any run failed.`;

export function addStudyCommand(program: Command): void {
  withRunFlags(
    program
      .command('study')
      .description('run algorithms on data sets, for each parameter and seed, and rank them')
      .argument('<file>', 'the study, as YAML')
      .requiredOption('--out <dir>', 'the folder of its results')
      .option(
        '--shard <i/n>',
        'run one of N shares; a last run without this merges them',
        shardFlag,
      )
      // Each shard would discard the models that the others are testing.
      .addOption(new Option('--fresh', 'reuse no earlier run').conflicts('shard'))
      .addOption(
        new Option('--bundle <file>', 'also save one file that reproduces it').conflicts('shard'),
      )
      .option('--rank-by <indicator>', 'such as accuracy_at_k')
      .option('--all-columns', 'put every score in the tables')
      .option('--json', 'print JSON'),
  )
    .addHelpText('after', HELP)
    .action(study);
}

async function study(file: string, flags: StudyFlags): Promise<void> {
  const { out, shard, fresh, bundle, rankBy, allColumns } = flags;
  const engine = await import('../../evaluation/study');
  const read = await engine.readStudy(file);
  if (bundle !== undefined) engine.refuseReplacingInput(read, bundle);
  const report = { rankBy, allColumns };
  const outputs = bundle === undefined ? [] : [bundle];
  const results = await withStudyProgress((progress) =>
    engine.runStudy(read, {
      ...runOptionsOf(flags),
      ...progress,
      out,
      shard,
      fresh,
      report,
      outputs,
    }),
  );

  if (results.runs.some(({ status }) => status === 'failed')) process.exitCode = 1;
  if (flags.json) await printJson(jsonOf(results));
  else if (!shard) await printRanking(results, report);
  // Otherwise the notes below the ranking have said it.
  if (flags.json || shard) warnOfData(results);
  warnOfFailures(results.runs, out);
  warn(tally(results.runs));
  warn(
    shard
      ? 'When every shard has ended, run the study without --shard to merge them.'
      : `The tables and charts are in ${join(out, engine.REPORT_FOLDER)}.`,
  );
  if (bundle === undefined) return;
  await withStudyProgress(({ signal }) => engine.writeBundle(out, bundle, { signal }));
  warn(`To reproduce it: arena reproduce ${bundle}`);
}

/** Each case's answer would make the output very long, and is in results.json. */
const jsonOf = ({ runs, datasets }: StudyResults): object => ({
  runs: runs.map(({ judgement, failure, ...run }) => ({
    ...run,
    failure: failure && { ...failure, message: describeFailure(failure, 'en') },
  })),
  datasets: datasets.map(({ name, hash, faults, simulated, warnings, leaks, baseline }) => ({
    name,
    hash,
    faults,
    simulated,
    warnings: warnings?.en ?? [],
    leaks,
    baseline,
  })),
});

async function printRanking(results: StudyResults, options: ReportOptions): Promise<void> {
  const { terminalTables } = await import('../../evaluation/statistics');
  for (const { header, rows, notes } of terminalTables(results, options)) {
    await printTable(header, rows);
    if (notes.length > 0) await print('');
    for (const note of notes) await print(plain(note));
    await print('');
  }
}

function warnOfData({ datasets, trainingSets }: StudyResults): void {
  const lines = [...datasets, ...trainingSets].flatMap(({ label, warnings }) =>
    (warnings?.en ?? []).map((text) => `${label}: ${text}`),
  );
  for (const line of new Set(lines)) warn(line);
}

/** One line for each cause, since a mistake in the code fails every run of its algorithm. */
function warnOfFailures(runs: StudyRun[], out: string): void {
  const failed = runs.filter(({ failure }) => failure !== null);
  const causes = Map.groupBy(failed, ({ algorithm, failure }) =>
    JSON.stringify([algorithm, failure]),
  );
  for (const [first, ...others] of causes.values()) {
    if (!first?.failure) continue;
    const more = others.length > 0 ? ` and ${others.length} more` : '';
    warn(`Failed: ${runName(first)}${more}. ${describeFailure(first.failure, 'en')}`);
    warn(`  See ${join(out, first.logPath)}`);
  }
}

function tally(runs: StudyRun[]): string {
  const reused = runs.filter(({ cached }) => cached).length;
  const failed = runs.filter(({ status }) => status === 'failed').length;
  const computed = runs.length - reused - failed;
  return `${counted(runs.length, 'run')}: ${computed} computed, ${reused} reused, ${failed} failed.`;
}
