import { hasCode } from '@contract/failure';
import type { Command } from 'commander';
import type { Store } from '../../store/store';
import { FILES_HELP, withImportFlags, type ImportFlags } from '../importFlags';
import { openArchive, openOnce } from '../openArchive';
import { print, printJson, printTable, warn } from '../output';

interface Flags extends ImportFlags {
  assign?: boolean;
  json?: boolean;
}

export function addPatternsCommand(program: Command): void {
  const command = program
    .command('patterns')
    .description('group log messages into patterns, the most frequent first')
    .argument('<file...>', FILES_HELP)
    .option('--assign', 'also print the pattern id of each row, in the order of "arena logs"')
    .option('--json', 'print JSON');
  withImportFlags(command).action(async (files: string[], flags: Flags) => {
    const show = (store: Store): Promise<void> => showPatterns(store, flags);
    try {
      await openArchive(files, flags, show);
    } catch (error) {
      // Templates need no dates. The guess is not remembered, since other commands do need them.
      if (!hasCode(error, 'archive-ambiguous-date') || flags.dateOrder) throw error;
      warn(
        'arena: The dates could be read in several ways, which may change the order of the rows. They were read day first; --date-order changes that.',
      );
      await openOnce(files, { ...flags, dateOrder: 'day-first' }, show);
    }
  });
}

async function showPatterns(store: Store, flags: Flags): Promise<void> {
  const { allPatterns } = await import('../../store/queries/logPatterns');
  const { patterns, unmined, assign } = await allPatterns(store);
  if (patterns.length === 0) warn('arena: These files have no log rows.');
  if (unmined > 0) {
    warn(
      `arena: The messages are too varied to mine them all. Rows grouped only roughly: ${unmined}.`,
    );
  }
  const assignments = flags.assign ? await assign() : undefined;
  if (flags.json) return printJson({ patterns, unmined, assignments });
  const rows = patterns.map(({ id, count, template }) => [id, count, template]);
  await printTable(['Id', 'Rows', 'Pattern'], rows);
  if (assignments) await print(`\nPattern of each row\n${assignments.join('\n')}`);
}
