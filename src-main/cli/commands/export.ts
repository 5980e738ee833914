import { resolve } from 'node:path';
import { Failure } from '@contract/failure';
import { serviceNames } from '@contract/faults/inventory';
import { describeGap } from '@contract/telemetry/gaps';
import type { Manifest } from '@contract/telemetry/manifest';
import { SERVER_METRIC_STEP, TARGET_METRIC_STEP } from '@contract/telemetry/source';
import { systemClock, timeRange, type Millis } from '@contract/time';
import { Option, type Command } from 'commander';
import type { TargetExport } from '../../backends/target/exportTarget';
import type { WorkContext } from '../../jobs/work';
import { findHome } from '../../storage/home';
import { connect } from '../connect';
import { integerFlag, timeFlag } from '../flags';
import { openTargetFile } from '../openTargetFile';
import { printJson, printTable, warn, withProgress } from '../output';
import { tellingRecovery } from '../recovery';

interface ExportFlags {
  server?: string;
  caFile?: string;
  target?: string;
  service?: string[];
  from: Millis;
  to: Millis;
  out: string;
  step?: number;
  allowGaps?: true;
  json?: true;
}

export function addExportCommand(program: Command): void {
  const target = new Option('--target <FILE>', 'a target file, read with no server');
  program
    .command('export')
    .description('save the faults, logs, traces and metrics of a time range as one archive')
    .option('--server <URL>', 'the server or lab; ARENA_API_KEY logs in')
    .addOption(target.conflicts(['server', 'caFile']))
    .requiredOption('--from <TIME>', 'start, as ISO 8601 or Unix seconds', timeFlag)
    .requiredOption('--to <TIME>', 'end, as ISO 8601 or Unix seconds', timeFlag)
    .requiredOption('--out <FILE>', 'the zip to write')
    .option(
      '--step <SECONDS>',
      `time between metric points (default: ${SERVER_METRIC_STEP}, and ${TARGET_METRIC_STEP} for a target)`,
      integerFlag(1, 86_400),
    )
    .option('--service <NAME...>', 'only these services of a target')
    .option('--allow-gaps', "exit with 0 even if a part of a target's data is missing")
    .option('--ca-file <FILE>', "a certificate authority to trust beside the system's")
    .option('--json', 'print the path and the manifest as JSON')
    .action(async (flags: ExportFlags, command: Command) => {
      const source = flags.target ?? flags.server;
      if (source === undefined) {
        command.error("error: required option '--server <URL>' or '--target <FILE>' not specified");
      }
      if (flags.from >= flags.to) command.error('error: --from must be before --to');
      const path = resolve(flags.out);
      const save = flags.target === undefined ? fromServer : fromTarget;
      const manifest = await withProgress('Downloading', (context) =>
        tellingRecovery((onRecovery) => save(source, flags, path, { ...context, onRecovery })),
      );
      await report(path, manifest, flags);
    });
}

async function fromServer(
  server: string,
  { caFile, from, to, step, service: services }: ExportFlags,
  path: string,
  context: WorkContext,
): Promise<Manifest> {
  const { accounts, exports, baseUrl } = await connect({ server, caFile }, context.signal);
  const capabilities = await accounts.capabilities();
  if (services && !capabilities.includes('target')) throw new Failure('services-need-target');
  const simulated = capabilities.includes('simulated');
  const source = { name: new URL(baseUrl).host, url: baseUrl, simulated };
  const request = { range: timeRange(from, to), services, source, path, now: systemClock() };
  return exports.saveWindow({ ...request, step: step ?? exports.usualStep }, context);
}

async function fromTarget(
  file: string,
  { from, to, step, service: services }: ExportFlags,
  path: string,
  context: WorkContext,
): Promise<Manifest> {
  const { exportTarget } = await import('../../backends/target');
  const open = await openTargetFile(file);
  if (services) {
    const known = serviceNames(await open.telemetry.inventory());
    // It may have run back then, and be gone now.
    for (const service of services.filter((name) => !known.includes(name))) {
      warn(`The target has no service "${service}" now. It has: ${known.join(', ') || 'none'}.`);
    }
  }
  const { sliceCacheOf } = await import('../../client/slices/SliceCache');
  const { resumably } = await import('../../client/slices/Slices');
  const { resumableRows } = await import('../../client/slices/resumableRows');
  // An edited file, or another context of the kubeconfig, may lead to other sources.
  const cluster = await open.cluster?.server().catch(() => null);
  const server = JSON.stringify([open.id, open.target, cluster]);
  const source = { cache: sliceCacheOf(findHome()), server, now: systemClock };
  return resumably(source, context, (slices) => {
    const wrapSave: TargetExport['wrapSave'] = (save) =>
      resumableRows(slices, { services, step }, save);
    return exportTarget(
      open,
      { range: timeRange(from, to), path, step, services, wrapSave },
      context,
    );
  });
}

async function report(path: string, manifest: Manifest, flags: ExportFlags): Promise<void> {
  const { files, source, gaps = [] } = manifest;
  // A target file keeps no history of faults.
  const empty = manifest.emptySignals.filter((one) => !flags.target || one !== 'faults');
  if (empty.length > 0) warn(`No ${empty.join(', ')} in this range.`);
  for (const gap of gaps) warn(`Incomplete. ${describeGap(gap, 'en')}`);
  warn(`Saved ${path}${source.simulated ? ' (simulated data)' : ''}`);
  if (gaps.length > 0 && !flags.allowGaps) process.exitCode = 1;
  if (flags.json) await printJson({ path, manifest });
  else
    await printTable(
      ['File', 'Bytes'],
      files.map(({ name, bytes }) => [name, bytes]),
    );
}
