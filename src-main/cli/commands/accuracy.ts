import { CONFIDENCES, type Verdict } from '@contract/evidence/evidence';
import { describeConfidence } from '@contract/evidence/verdictTexts';
import { MAX_SEED } from '@contract/seeds';
import { Option, type Command } from 'commander';
import { accuracyOf, type Accuracy } from '../../analysis/accuracy';
import type { Trial } from '../accuracy/runTrials';
import { integerFlag } from '../flags';
import { FILES_HELP, withImportFlags, type ImportFlags } from '../importFlags';
import { openArchive } from '../openArchive';
import { print, printJson, printTable, warn, withProgress } from '../output';

interface Options extends ImportFlags {
  lab?: boolean;
  seed: number;
  faults: number;
  controls: number;
  blind?: boolean;
  falseAlarms?: boolean;
  json?: boolean;
}

interface VerdictCounts {
  effect: number;
  noEffect: number;
  noData: number;
}

interface Report extends Accuracy {
  simulated: boolean;
  withTraces: Accuracy;
  byType: Record<string, Accuracy>;
  byConfidence: Record<string, Accuracy>;
  /** The median-shift rule on the same faults. Null for simulated trials. */
  medianShift: Accuracy | null;
  /** Of the faults. */
  verdicts: VerdictCounts;
  controls: VerdictCounts & { windows: number };
  trials: Trial[];
}

export function addAccuracyCommand(program: Command): void {
  const count = integerFlag(0, 10_000);
  const command = program
    .command('accuracy')
    .description('measure how often the diagnosis names the labelled service')
    .argument('[file...]', FILES_HELP)
    .addOption(new Option('--blind', "withhold the other faults' times").conflicts('lab'))
    .addOption(
      new Option('--false-alarms', 'also judge a fault-free window before each fault').conflicts(
        'lab',
      ),
    )
    .option('--lab', 'use simulated faults in place of files')
    .option('--seed <N>', 'with --lab: what the trials are drawn from', integerFlag(0, MAX_SEED), 7)
    .option('--faults <N>', 'with --lab: how many faults', count, 70)
    .option('--controls <N>', 'with --lab: how many fault-free windows', count, 40)
    .option('--json', 'print JSON');
  withImportFlags(command).action(async (files: string[], options: Options) => {
    if (files.length > 0 === Boolean(options.lab)) {
      command.error("error: give either files or '--lab'");
    }
    const report = await measure(files, options);
    await (options.json ? printJson(report) : show(report));
  });
}

async function measure(files: string[], options: Options): Promise<Report> {
  const { runArchiveTrials, runLabTrials } = await import('../accuracy/runTrials');
  if (options.lab) {
    warn(`arena: Simulating ${options.faults + options.controls} windows, a few seconds each.`);
    return toReport(
      await withProgress('Measuring', (context) => runLabTrials(options, context)),
      true,
    );
  }
  return openArchive(files, options, async (store) => {
    if (store.summary.faults.length === 0) warn('arena: The archive lists no fault.');
    const trials = await withProgress('Measuring', (context) =>
      runArchiveTrials(store, options, context),
    );
    return toReport(trials, store.summary.simulated);
  });
}

function toReport(trials: Trial[], simulated: boolean): Report {
  const faults = trials.filter(({ service }) => service !== null);
  const controls = trials.filter(({ service }) => service === null);
  const by = (key: (trial: Trial) => string | null): Record<string, Accuracy> =>
    Object.fromEntries(
      [...Map.groupBy(faults, key)].flatMap(([name, some]) =>
        name === null ? [] : [[name, accuracyOf(some)]],
      ),
    );
  const byRule = faults.flatMap(({ medianShiftRank: rank }) =>
    rank === undefined ? [] : { rank },
  );
  return {
    simulated,
    ...accuracyOf(faults),
    withTraces: accuracyOf(faults.filter(({ hasTraces }) => hasTraces)),
    byType: by(({ type }) => type),
    byConfidence: by(({ confidence }) => confidence),
    medianShift: byRule.length > 0 ? accuracyOf(byRule) : null,
    verdicts: countVerdicts(faults),
    controls: { windows: controls.length, ...countVerdicts(controls) },
    trials,
  };
}

function countVerdicts(trials: Trial[]): VerdictCounts {
  const count = (wanted: Verdict): number =>
    trials.filter(({ verdict }) => verdict === wanted).length;
  return { effect: count('effect'), noEffect: count('no-effect'), noData: count('no-data') };
}

async function show(report: Report): Promise<void> {
  const { simulated, withTraces, byType, byConfidence, medianShift, controls, trials } = report;
  const groups: [string, Accuracy | null | undefined][] = [
    ...Object.entries(byType),
    ['With traces', withTraces],
    ...CONFIDENCES.map((level): [string, Accuracy | undefined] => [
      describeConfidence(level, 'en'),
      byConfidence[level],
    ]),
    ['All', report],
    ['All, by the median-shift rule', medianShift],
  ];
  await printTable(
    [simulated ? 'Simulated faults' : 'Faults', 'Count', 'Top 1', 'Top 3'],
    groups.flatMap(([name, one]) => (one ? [[name, one.faults, one.top1, one.top3]] : [])),
  );
  const printVerdicts = (
    { effect, noEffect, noData }: VerdictCounts,
    what: string,
  ): Promise<void> =>
    print(
      `No visible effect in ${noEffect} of ${effect + noEffect + noData} ${what}.` +
        (noData > 0 ? ` Not enough data in ${noData}.` : ''),
    );
  await print('');
  await printVerdicts(report.verdicts, 'faults');
  if (controls.windows > 0) await printVerdicts(controls, 'fault-free windows');
  const misses = trials.filter(({ service, rank, verdict }) =>
    service === null ? verdict !== 'no-effect' : rank !== 1,
  );
  if (misses.length === 0) return;
  await print('\nMisses:');
  await printTable(
    ['Start', 'Type', 'Service', 'Rank', 'Ranked first', 'Verdict'],
    misses.map(({ start, type, service, rank, first, verdict }) => [
      start,
      type,
      service ?? '-',
      rank ?? '-',
      first ?? '-',
      verdict,
    ]),
  );
}
