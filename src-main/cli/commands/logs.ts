import { describeFailure } from '@contract/failure';
import { LOG_LEVELS, type LogFilter, type LogLevel } from '@contract/telemetry/logs';
import { timeRange, toIso, type Millis } from '@contract/time';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Store } from '../../store/store';
import { timeFlag } from '../flags';
import { FILES_HELP, withImportFlags, type ImportFlags } from '../importFlags';
import { openArchive } from '../openArchive';
import { plain, print, printJson, printTable, warn } from '../output';

interface Flags extends ImportFlags {
  query?: string;
  grep?: string;
  exclude?: string;
  regex?: boolean;
  pod?: string[];
  service?: string;
  level?: LogLevel[];
  from?: Millis;
  to?: Millis;
  count?: boolean;
  patterns?: boolean;
  json?: boolean;
}

const isoOrNull = (time: Millis | null): string | null => (time === null ? null : toIso(time));

const addPod = (pod: string, earlier: string[] = []): string[] => [...earlier, pod];

function addLevel(text: string, earlier: LogLevel[] = []): LogLevel[] {
  const level = LOG_LEVELS.find((known) => known === text.toLowerCase());
  if (!level) throw new InvalidArgumentError(`Use one of ${LOG_LEVELS.join(', ')}.`);
  return [...earlier, level];
}

export function addLogsCommand(program: Command): void {
  const command = program
    .command('logs')
    .description('search the logs of an archive, ignoring case, in time order')
    .argument('<file...>', FILES_HELP)
    .option('--query <query>', "keep rows that match, as in 'level:error AND service:cart*'")
    .option('--grep <text>', 'keep messages that contain this text')
    .option('--exclude <text>', 'leave out messages that contain this text')
    .option('--regex', 'read --grep and --exclude as regular expressions (RE2)')
    .option('--pod <pod>', 'keep this pod; may be repeated', addPod)
    .option('--service <service>', 'keep the pods of this service')
    .option('--level <level>', `keep this level; may be repeated (${LOG_LEVELS.join()})`, addLevel)
    .option('--from <time>', 'the first time included: ISO 8601 or Unix seconds', timeFlag)
    .option('--to <time>', 'the last time included', timeFlag)
    .option('--count', 'print only the number of rows')
    .addOption(
      new Option('--patterns', 'group the rows by masking their numbers').conflicts('count'),
    )
    .option('--json', 'print a line of JSON for each row or pattern');
  withImportFlags(command).action(async (files: string[], flags: Flags) => {
    const filter = filterOf(flags);
    if (filter.range.start > filter.range.end) command.error('error: --from is after --to');
    const show = flags.count ? showCount : flags.patterns ? showPatterns : showRows;
    // A broken query is refused before the import, which may take a while.
    if (flags.query) (await import('@contract/query/parse')).parseQuery(flags.query, 'logs');
    await openArchive(files, flags, async (store) => {
      const shown = await show(store, filter, flags);
      if (filter.query) await warnOfQuery(store, filter);
      if (shown === 0 && (filter.text || filter.service)) await warnOfNoMatch(store, filter);
    });
  });
}

async function warnOfQuery(store: Store, { range, query = '' }: LogFilter): Promise<void> {
  const { queryNotices } = await import('../../store/queries/queryHelp');
  const scope = { signal: 'logs', range, service: '' } as const;
  for (const notice of await queryNotices(store, { scope, query })) {
    warn(plain(`arena: ${describeFailure(notice, 'en')}`));
  }
}

async function warnOfNoMatch(store: Store, filter: LogFilter): Promise<void> {
  const { explainNoMatch } = await import('../../store/queries/logMisses');
  const { inAttributes, isServiceUnknown } = await explainNoMatch(store, filter);
  if (isServiceUnknown) warn(plain(`arena: No log row has the service "${filter.service}".`));
  if (inAttributes > 0) {
    warn(
      `arena: --grep searches messages only. Rows with that text in any field: ${inAttributes}. --json prints the fields, and --query '*:"text"' searches them.`,
    );
  }
}

function filterOf(flags: Flags): LogFilter {
  return {
    range: timeRange(flags.from ?? 0, flags.to ?? Number.MAX_SAFE_INTEGER),
    query: flags.query ?? '',
    text: flags.grep ?? '',
    exclude: flags.exclude ?? '',
    regex: flags.regex ?? false,
    pods: flags.pod ?? [],
    service: flags.service ?? '',
    levels: flags.level ?? [],
    pattern: null,
  };
}

// Each of these gives how many rows or patterns there are.

async function showCount(store: Store, filter: LogFilter): Promise<number> {
  const { countLogs } = await import('../../store/queries/logMatches');
  const total = await countLogs(store, filter);
  await printJson(total);
  return total;
}

async function showRows(store: Store, filter: LogFilter, { json }: Flags): Promise<number> {
  const { logChunks, logRecord } = await import('../../store/queries/logFile');
  let [podWidth, total] = [0, 0];
  for await (const rows of logChunks(store, filter)) {
    podWidth = rows.reduce((max, { pod }) => Math.max(max, pod.length), podWidth);
    const lines = rows.map((row) =>
      json
        ? JSON.stringify(logRecord(row, store.summary.simulated))
        : `${isoOrNull(row.time) ?? '-'}  ${plain(row.pod).padEnd(podWidth)}  ${plain(row.text)}`,
    );
    await print(lines.join('\n'));
    total += rows.length;
  }
  return total;
}

async function showPatterns(store: Store, filter: LogFilter, { json }: Flags): Promise<number> {
  const { listMaskedPatterns } = await import('../../store/queries/logPatterns');
  const { patterns, total } = await listMaskedPatterns(store, filter);
  if (total > patterns.length) {
    warn(`arena: These are the ${patterns.length} most frequent of ${total} patterns.`);
  }
  if (!json) {
    const rows = patterns.map(({ count, pods, pattern }) => [count, pods, pattern]);
    await printTable(['Rows', 'Pods', 'Pattern'], rows);
    return total;
  }
  for (const { pattern, count, pods, first, last } of patterns) {
    await printJson({ pattern, count, pods, first: isoOrNull(first), last: isoOrNull(last) });
  }
  return total;
}
