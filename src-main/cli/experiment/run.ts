import { resolve } from 'node:path';
import { describeFailure, Failure, toFailureData, type FailureData } from '@contract/failure';
import type { Fault } from '@contract/faults/faults';
import { describeGap, TELEMETRY_SIGNALS, withGaps } from '@contract/telemetry/gaps';
import { gapsOf, type Manifest } from '@contract/telemetry/manifest';
import { SECOND, timeRange, toIso, type Millis } from '@contract/time';
import type { Command } from 'commander';
import { createFaultRunner, type FaultOutcome, type FaultRunner } from '../../backends/safety';
import { pause } from '../../backends/safety/pause';
import { exportTarget, type OpenTarget } from '../../backends/target';
import type { FaultDriver, FaultOrder } from '../../backends/parts';
import { STOP_SIGNALS } from '../../jobs/stopSignals';
import { diagnosisJson, printDiagnosis } from '../diagnosisOutput';
import { EXIT } from '../exitCodes';
import { describeObserved, reportRecovered, warnStillInPlace } from '../faultReports';
import { openTargetFile } from '../openTargetFile';
import { plain, print, printJson, warn } from '../output';
import { hittableInventory, warnOfSources } from './checks';
import { readOrder, type ExperimentFlags } from './order';
import { diagnoseSaved, labelOf, probeMetrics, requireWritable } from './window';

const SUSPECTS_SHOWN = 3;
/** Calls that waited for the service are served just after the fault, and explain it. */
const MIN_AFTER = SECOND;
/** With less, there is no diagnosis. The stores hold it even if it was not watched. */
const MIN_BASELINE = 15 * SECOND;

/** What is known so far. It is printed whatever fails later. */
interface Report {
  outcome: FaultOutcome;
  label?: Fault;
  saved?: { path: string; manifest: Manifest };
  diagnosed?: Awaited<ReturnType<typeof diagnoseSaved>>;
  error?: FailureData;
}

/** Gives the exit code. */
export async function runExperiment(flags: ExperimentFlags, command: Command): Promise<number> {
  const path = resolve(flags.out);
  if (path === resolve(flags.target)) command.error('error: --out would replace the target file.');
  const open = await openTargetFile(flags.target);
  const { driver, probes } = open;
  if (!driver) throw new Failure('no-faults-offered');
  const runner = announcingRunner(open, driver);
  reportRecovered(await runner.recover());
  await requireWritable(path);
  const order = await checkOrder(open, driver, flags, command);

  const signal = stopOnSignals(runner);
  const began = open.context.now();
  probes.watch();
  try {
    if (flags.before > 0) warn(`Watching ${open.target.name} for ${flags.before / SECOND} s.`);
    void warnOfSources(open, signal);
    await pause(flags.before, signal);
    if (signal.aborted) throw new Failure('cancelled');
    const report: Report = { outcome: await runner.run(order) };
    await runner.close();
    announceEnd(report.outcome);
    const { observed, undoFailure } = report.outcome;
    if (observed) report.label = labelOf(order, observed);
    try {
      if (!undoFailure) await record(report, open, { ...flags, path, began }, signal);
    } catch (error) {
      report.error = toFailureData(error);
      warn(`arena: ${describeFailure(report.error, 'en')}`);
      if (!report.saved) warn('arena: Nothing was saved. "arena export --target" can do it later.');
    }
    await printReport(report, flags);
    return exitCodeOf(report);
  } finally {
    probes.close();
  }
}

function announcingRunner(open: OpenTarget, driver: FaultDriver): FaultRunner {
  let isAnnounced = false;
  return createFaultRunner({
    driver,
    folder: open.faultsFolder,
    probes: open.probes,
    now: open.context.now,
    onChange({ order, observed }) {
      if (!observed || isAnnounced) return;
      isAnnounced = true;
      warn(`The fault ${order.name} is active ${describeObserved(observed)}. Ctrl+C stops it.`);
    },
  });
}

/** Refuses now what the driver would refuse after the wait. */
async function checkOrder(
  open: OpenTarget,
  driver: FaultDriver,
  flags: ExperimentFlags,
  command: Command,
): Promise<FaultOrder> {
  const order = readOrder(flags, await hittableInventory(open, driver), command);
  await driver.prepare(order);
  return order;
}

function stopOnSignals(runner: FaultRunner): AbortSignal {
  const stopping = new AbortController();
  // After SIGHUP the terminal is gone, and a message to it must not end the undo.
  process.stderr.on('error', () => undefined);
  for (const name of STOP_SIGNALS) {
    process.on(name, () => {
      if (runner.active().length > 0) warn('Undoing the fault.');
      stopping.abort();
      void runner.stopAll();
    });
  }
  return stopping.signal;
}

function announceEnd({ name, result, failure, observed, undoFailure }: FaultOutcome): void {
  const why = failure ? describeFailure(failure, 'en') : '';
  if (result === 'refused') warn(`arena: No fault was started. ${why}`);
  if (result === 'aborted') warn(`arena: A probe stopped the fault. ${why}`);
  if (result === 'stopped') warn('arena: The fault was stopped before its time.');
  if (result === 'failed') warn(`arena: ${why}`);
  if (undoFailure) {
    warnStillInPlace(name, undoFailure);
    warn('arena: "arena stop --target" tries again.');
  } else if (observed) warn(`The fault ${name} is undone. It held ${describeObserved(observed)}.`);
}

/** Waits out the window, saves it and diagnoses it. */
async function record(
  report: Report,
  open: OpenTarget,
  plan: ExperimentFlags & { path: string; began: Millis },
  signal: AbortSignal,
): Promise<void> {
  const { label } = report;
  if (!label) return;
  const { path, after, settle, step } = plan;
  const hasTelemetry = TELEMETRY_SIGNALS.some((section) => open.sources[section]);
  await pause(hasTelemetry ? Math.max(after, MIN_AFTER) : after, signal);
  const baseline = plan.before > 0 ? MIN_BASELINE : 0;
  const range = timeRange(Math.min(plan.began, label.start - baseline), open.context.now());
  if (hasTelemetry) await pause(settle, signal);
  signal.throwIfAborted();
  open.probes.close();
  const samples = probeMetrics(open.probes.samples(range));
  const request = { range, path, step, labels: [label], samples, skipsTooLarge: true };
  report.saved = { path, manifest: await exportTarget(open, request, { signal }) };
  warn(`Saved ${path}`);
  if (hasTelemetry || samples.length > 0) report.diagnosed = await diagnoseSaved(path, label);
  for (const gap of report.diagnosed ? [] : (report.saved.manifest.gaps ?? [])) {
    warn(`Incomplete. ${describeGap(gap, 'en')}`);
  }
}

const outcomeName = ({ result }: FaultOutcome): string =>
  result === 'completed' || result === 'refused' ? result : 'aborted';

async function printReport(report: Report, { json }: ExperimentFlags): Promise<void> {
  const { outcome, label, saved, diagnosed, error } = report;
  // A fault that could not be started has no outcome, only its error.
  if (outcome.result === 'failed' && !label) return;
  const { probe, failure, undoFailure } = outcome;
  if (!json) {
    await print(
      plain(`Outcome: ${outcomeName(outcome)}${probe ? `, by the probe "${probe}"` : ''}`),
    );
    if (diagnosed) await printDiagnosis(diagnosed.window, diagnosed.diagnosis, SUSPECTS_SHOWN);
    return;
  }
  const text = (one?: FailureData | null): string | undefined =>
    one ? describeFailure(one, 'en') : undefined;
  const gaps = gapsOf(saved?.manifest ?? null);
  const result = {
    outcome: outcomeName(outcome),
    probe: probe ?? undefined,
    reason: text(failure),
    fault: label && {
      name: label.name,
      service: label.service,
      type: label.type,
      pods: label.pods,
      start: toIso(label.start),
      seconds: label.duration,
    },
    undoError: text(undoFailure),
    error: text(error),
    path: saved?.path,
    diagnosis: diagnosed && withGaps(diagnosisJson(diagnosed.window, diagnosed.diagnosis), gaps),
  };
  await printJson(withGaps(result, gaps));
}

function exitCodeOf({ outcome: { result, probe, undoFailure }, error }: Report): number {
  if (undoFailure) return EXIT.failed;
  if (probe !== null) return EXIT.stoppedByProbe;
  return result === 'completed' && !error ? EXIT.completed : EXIT.failed;
}
