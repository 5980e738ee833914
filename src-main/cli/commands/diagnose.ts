import type { EvidenceInput } from '@contract/evidence/evidence';
import { describeScan, type Scan } from '@contract/evidence/incidents';
import { faultWindow } from '@contract/faults/faults';
import { withGaps } from '@contract/telemetry/gaps';
import { gapsOfArchive } from '@contract/telemetry/manifest';
import { MINUTE, timeRange, type Millis } from '@contract/time';
import { Option, type Command } from 'commander';
import { inputAmong } from '../../analysis/incidents/input';
import { inputFor } from '../../analysis/windows';
import type { Store } from '../../store/store';
import { diagnosisJson, printDiagnosis } from '../diagnosisOutput';
import { warnOfEarlierStart } from '../earlierStart';
import { integerFlag, lengthFlag, timeFlag } from '../flags';
import { FILES_HELP, withImportFlags, type ImportFlags } from '../importFlags';
import { openArchive } from '../openArchive';
import { print, printJson, warn, withProgress } from '../output';

/** Scanning a larger archive would take far longer than diagnosing one window of it. */
const MAX_ROWS_SCANNED_UNASKED = 1_000_000;

interface Options extends ImportFlags {
  at?: Millis;
  for?: Millis;
  scan?: boolean;
  top: number;
  json?: boolean;
}

export function addDiagnoseCommand(program: Command): void {
  const command = program
    .command('diagnose')
    .description('rank suspect services for each labelled fault, found incident or given window')
    .argument('<file...>', FILES_HELP)
    .option('--at <TIME>', 'the start of the window: ISO 8601 or Unix seconds', timeFlag)
    .option('--for <DURATION>', 'its length, such as 90s or 5m (default: 60s)', lengthFlag)
    .addOption(new Option('--scan', 'find incidents even if there are labels').conflicts('at'))
    .option('--top <N>', 'suspects to print; JSON has them all', integerFlag(1, 10_000), 3)
    .option('--json', 'print JSON');
  withImportFlags(command).action(async (files: string[], options: Options) => {
    if (options.for !== undefined && options.at === undefined) {
      command.error("error: option '--for' needs '--at'");
    }
    await run(files, options);
  });
}

async function run(files: string[], options: Options): Promise<void> {
  const { diagnose } = await import('../../analysis/diagnose');
  await openArchive(files, options, async (store) => {
    const gaps = gapsOfArchive(store.summary);
    const results = [];
    for (const { input, ongoing } of await chooseWindows(store, options)) {
      const diagnosis = await withProgress('Diagnosing', (context) =>
        diagnose(store, input, context),
      );
      if (options.json) {
        const found = ongoing === undefined ? {} : { found: true, ongoing };
        results.push(withGaps({ ...diagnosisJson(input.window, diagnosis), ...found }, gaps));
      } else {
        if (ongoing) await print('This lasts until the data ends:');
        await printDiagnosis(input.window, diagnosis, options.top);
      }
    }
    if (options.json) await printJson(results);
  });
}

/** The given window, else the labelled faults, else what a scan finds. Only that has `ongoing`. */
async function chooseWindows(
  store: Store,
  options: Options,
): Promise<{ input: EvidenceInput; ongoing?: boolean }[]> {
  const { at, for: length = MINUTE } = options;
  const { faults, logs, spans, metrics } = store.summary;
  const findIncidents = async (): Promise<Scan> => {
    const { scan } = await import('../../analysis/incidents/scan');
    return withProgress('Scanning', ({ signal }) => scan(store, { signal }));
  };
  if (at !== undefined) {
    const window = timeRange(at, at + length);
    if (faults.length === 0 && logs.kept + spans.kept + metrics.kept <= MAX_ROWS_SCANNED_UNASKED) {
      warnOfEarlierStart(window, await findIncidents());
    }
    return [{ input: inputFor(window, faults) }];
  }
  if (faults.length > 0 && !options.scan) {
    return faults.map((fault) => ({ input: inputFor(faultWindow(fault), faults) }));
  }
  const found = await findIncidents();
  const { length: count } = found.incidents;
  const note = describeScan(found, 'en');
  if (count === 0) warn(`arena: ${note} Give a window with --at.`);
  else warn(`arena: Incidents found without labels: ${count}. ${note}`);
  return found.incidents.map(({ window, isOngoing }) => ({
    input: inputAmong(window, found),
    ongoing: isOngoing,
  }));
}
