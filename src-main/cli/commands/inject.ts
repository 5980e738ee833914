import type { Capability } from '@contract/accounts/capabilities';
import { Failure } from '@contract/failure';
import { PROBLEM_TEXTS } from '@contract/faults/problems';
import { CHAOS_MESH_TEMPLATES } from '@contract/faults/faults';
import { faultWarnings, UNKNOWN_PAST, type ServerPast } from '@contract/faults/faultWarnings';
import { serviceNames } from '@contract/faults/inventory';
import { MAX_ONE_OFFS, oneOffsOf } from '@contract/faults/oneOffs';
import { nextFirings, oneOffProblem, toCron } from '@contract/faults/schedule';
import { serverProblems } from '@contract/serverQuirks';
import { systemClock, systemTimeZone, toIso } from '@contract/time';
import { wallText } from '@contract/wallClock';
import { Option, type Command } from 'commander';
import type { PlatformClient } from '../../client';
import { PLATFORM_INVENTORY } from '../../client/platformInventory';
import { findHome } from '../../storage/home';
import { connect } from '../connect';
import { addEffectOptions } from '../effectFlags';
import { integerFlag, listFlag, timeFlag } from '../flags';
import { zoneFlag } from '../importFlags';
import {
  checkFlags,
  offlineInventory,
  readDefinition,
  readMoment,
  type InjectFlags,
} from '../inject/definition';
import { print, printJson, printTable, warn } from '../output';

function atFlag(text: string): string {
  if (text !== 'asap' && text !== 'now') timeFlag(text);
  return text;
}

export function addInjectCommand(program: Command): void {
  const choice = (flags: string, about: string, choices: readonly string[]): Option =>
    new Option(flags, about).choices(choices);
  const shopServices = serviceNames(PLATFORM_INVENTORY).join(', ');
  const command = program
    .command('inject')
    .description('schedule a fault on a server or lab')
    .option('--server <URL>', 'the server or lab; ARENA_API_KEY logs in')
    .requiredOption('--name <NAME>', 'lower-case letters, digits and inner hyphens')
    .requiredOption('--app <APP>', `the service to hit; in the shop: ${shopServices}`)
    .requiredOption(
      '--template <T>',
      `a command of the target, or: ${CHAOS_MESH_TEMPLATES.join(', ')}`,
    )
    .requiredOption('--duration <DURATION>', 'such as 90s, 5m or 1h30m')
    .requiredOption(
      '--at <TIME>',
      'local time such as 2025-03-03T06:05, "asap", or on a lab "now"',
      atFlag,
    )
    .option('--zone <IANA>', "the zone of --at (default: the system's)", zoneFlag)
    .addOption(choice('--repeat <R>', 'how often', ['once', 'daily', 'weekly']).default('once'))
    .addOption(
      new Option('--times <N>', 'with --repeat: save the next N firings as one-off faults')
        .argParser(integerFlag(1, MAX_ONE_OFFS))
        .conflicts('manifest'),
    )
    .option('--pods <LIST>', "comma-separated pods (default: all the app's)", listFlag);
  addEffectOptions(command)
    .option('--target-app <APP>', 'network faults: the other end (default: a peer)')
    .option(
      '--target-pods <LIST>',
      'its pods (default: all; for network-loss in the shop, the first)',
      listFlag,
    )
    .option('--ca-file <FILE>', "a certificate authority to trust beside the system's")
    .option('--dry-run', 'print the request body and send nothing')
    .addOption(
      new Option('--manifest', 'print a Chaos Mesh manifest and send nothing').conflicts([
        'dryRun',
        'json',
      ]),
    )
    .option('--ask-server', 'with those two: take services and pods from --server')
    .option('--json', 'print the schedule, next firings and warnings as JSON')
    .action(inject);
}

/** Null for a lab. Each look adds to the names that are known to have fired. */
async function lookAtServer(client: PlatformClient): Promise<ServerPast | null> {
  if (!client.faults.isAIOpsArena) return null;
  const { recallPast } = await import('../../client/firedNames');
  return recallPast(findHome().data, client, await client.faults.saved(), systemClock());
}

async function inject(flags: InjectFlags, command: Command): Promise<void> {
  const { server, caFile, repeat, times, zone = systemTimeZone() } = flags;
  const sends = !flags.dryRun && !flags.manifest;
  if (sends && !server) command.error('error: give --server, or --dry-run to send nothing.');
  if (flags.askServer && !server) command.error('error: --ask-server needs --server.');
  const options = { now: flags.at === 'now' };
  if (options.now && repeat !== 'once')
    command.error('error: --repeat needs a time, not --at now.');
  if (times && repeat === 'once') command.error('error: --times needs --repeat.');
  const now = systemClock();
  const at = readMoment(flags, zone, now, command);
  const schedule = toCron(at, repeat);
  checkFlags(flags, schedule, command);
  const problem = repeat === 'once' && !options.now ? oneOffProblem(at, now) : null;
  if (problem) throw new Failure('invalid-input', { reason: `--at: ${PROBLEM_TEXTS[problem].en}` });

  const client = (sends || flags.askServer) && server ? await connect({ server, caFile }) : null;
  const capabilities: Capability[] = (await client?.accounts.capabilities()) ?? [];
  const inventory = (await client?.faults.inventory()) ?? offlineInventory(flags.template);
  const definition = readDefinition(flags, schedule, inventory, command);
  if (flags.manifest) {
    const { chaosManifest } = await import('@contract/faults/chaosManifest');
    return print(chaosManifest(definition, inventory).trimEnd());
  }

  const oneOffs = times ? oneOffsOf(definition, times, now) : null;
  const faults = oneOffs?.map((one) => one.definition) ?? [definition];
  const [first = definition] = faults;
  const can = (capability: Capability): boolean => capabilities.includes(capability);
  // The list only adds warnings, so a server that cannot give it still takes the fault.
  const past = client && (await lookAtServer(client).catch(() => UNKNOWN_PAST));
  const warnings = [
    ...faultWarnings(first, { at, now, zone, inventory, can, server: past ?? undefined }),
    // A server that was asked has refused these.
    ...(client ? [] : serverProblems(first).map(({ problem: one }) => PROBLEM_TEXTS[one])),
  ].map(({ en }) => en);
  for (const warning of warnings) warn(`warning: ${warning}`);
  if (past && repeat !== 'once' && !times) warn('Give --times N to save one-off faults.');
  if (!client || !sends) {
    const { injectBody } = await import('../../client');
    const bodies = faults.map((fault) => injectBody(fault, options));
    return printJson(oneOffs ? bodies : bodies[0]);
  }

  await (oneOffs ? client.faults.injectAll(faults) : client.faults.inject(definition, options));
  await lookAtServer(client).catch(() => null);
  const { name, pods, duration } = definition;
  const shown = repeat === 'once' || past ? 1 : 3;
  const firings = options.now
    ? [now]
    : (oneOffs?.map((one) => one.at) ?? nextFirings(schedule, now, shown));
  const names = faults.map((fault) => fault.name);
  warn(`Saved ${names.join(', ')} on ${client.baseUrl}: ${duration} on ${pods.join(', ')}.`);
  if (flags.json) {
    const saved = { name, schedule, firings: firings.map(toIso), warnings };
    return printJson({ ...saved, ...(oneOffs && { names }) });
  }
  const rows = firings.map((time) => [wallText(time, zone), wallText(time, 'UTC')]);
  return printTable([`Fires at (${zone})`, 'UTC'], rows);
}
