import { MAX_SEED } from '@contract/seeds';
import { MINUTE } from '@contract/time';
import type { Command } from 'commander';
import type { ScanAccuracy } from '../../analysis/incidents/accuracy';
import { integerFlag } from '../flags';
import { FILES_HELP, withImportFlags, type ImportFlags } from '../importFlags';
import { openArchive } from '../openArchive';
import { printJson, printTable, warn, withProgress } from '../output';

interface Options extends ImportFlags {
  lab?: boolean;
  seed: number;
  faults: number;
  quiet: number;
  json?: boolean;
}

export function addScanAccuracyCommand(program: Command): void {
  const command = program
    .command('scan-accuracy')
    .description('measure how well a scan for incidents finds the labelled faults')
    .argument('[file...]', FILES_HELP)
    .option('--lab', 'use a run of the simulated shop in place of files')
    .option('--seed <N>', 'with --lab: what the run is drawn from', integerFlag(0, MAX_SEED), 7)
    .option('--faults <N>', 'with --lab: how many faults', integerFlag(0, 200), 14)
    .option('--quiet <MINUTES>', 'with --lab: fault-free time after them', integerFlag(0, 1440), 0)
    .option('--json', 'print JSON');
  withImportFlags(command).action(async (files: string[], options: Options) => {
    if (files.length > 0 === Boolean(options.lab)) {
      command.error("error: give either files or '--lab'");
    }
    const report = await measure(files, options);
    await (options.json ? printJson(report) : show(report));
  });
}

async function measure(
  files: string[],
  options: Options,
): Promise<ScanAccuracy & { simulated: boolean }> {
  const { measureScan } = await import('../../analysis/incidents/accuracy');
  if (!options.lab) {
    return openArchive(files, options, async (store) => ({
      simulated: store.summary.simulated,
      ...(await withProgress('Measuring', (context) => measureScan(store, context))),
    }));
  }
  warn('arena: This data is simulated. Each hour of it takes up to a minute.');
  const { withLabRun } = await import('../accuracy/labRun');
  const run = { ...options, quiet: options.quiet * MINUTE };
  const measured = await withProgress('Measuring', ({ signal }) =>
    withLabRun(run, { signal }, (store) => measureScan(store, { signal })),
  );
  return { simulated: true, ...measured };
}

function show({
  faults,
  incidents,
  found,
  startErrorSeconds,
  top1,
  top3,
}: ScanAccuracy): Promise<void> {
  const outOf = (part: number, whole: number): string => `${part} of ${whole}`;
  return printTable(
    ['Recall', 'Precision', 'Median start error', 'Cause first', 'In the top three'],
    [
      [
        outOf(found, faults),
        outOf(found, incidents),
        startErrorSeconds === null ? '-' : `${startErrorSeconds} s`,
        outOf(top1, found),
        outOf(top3, found),
      ],
    ],
  );
}
