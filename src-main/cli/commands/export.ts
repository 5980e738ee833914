import { resolve } from 'node:path';
import { systemClock, type Millis } from '@contract/time';
import type { Command } from 'commander';
import { connect, type ServerFlags } from '../connect';
import { integerFlag, timeFlag } from '../flags';
import { printJson, printTable, warn, withProgress } from '../output';

interface ExportFlags extends ServerFlags {
  from: Millis;
  to: Millis;
  out: string;
  step: number;
  json?: true;
}

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .description('save the faults, logs, traces and metrics of a time range as one archive')
    .requiredOption('--server <URL>', 'the server or lab; ARENA_API_KEY signs in')
    .requiredOption('--from <TIME>', 'start, as ISO 8601 or Unix seconds', timeFlag)
    .requiredOption('--to <TIME>', 'end, as ISO 8601 or Unix seconds', timeFlag)
    .requiredOption('--out <FILE>', 'the zip to write')
    .option('--step <SECONDS>', 'time between metric points', integerFlag(1, 86_400), 15)
    .option('--ca-file <FILE>', "a certificate authority to trust beside the system's")
    .option('--json', 'print the path and the manifest as JSON')
    .action(async (flags: ExportFlags, command: Command) => {
      if (flags.from >= flags.to) command.error('error: --from must be before --to');
      const path = resolve(flags.out);
      const manifest = await withProgress('Downloading', async (context) => {
        const { accounts, exports, baseUrl } = await connect(flags, context.signal);
        const simulated = (await accounts.capabilities()).includes('simulated');
        const source = { name: new URL(baseUrl).host, url: baseUrl, simulated };
        const range = { start: flags.from, end: flags.to };
        const request = { range, step: flags.step, source, path, now: systemClock() };
        return exports.saveWindow(request, context);
      });

      const { emptySignals, files, source } = manifest;
      if (emptySignals.length > 0) warn(`No ${emptySignals.join(', ')} in this range.`);
      warn(`Saved ${path}${source.simulated ? ' (simulated data)' : ''}`);
      if (flags.json) await printJson({ path, manifest });
      else
        await printTable(
          ['File', 'Bytes'],
          files.map(({ name, bytes }) => [name, bytes]),
        );
    });
}
