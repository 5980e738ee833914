import { parseDuration } from '@contract/duration';
import { Failure, toFailureData, type FailureData } from '@contract/failure';
import { PROBE_DEFAULTS, type Probe, type ProbeSample } from '@contract/targets/probes';
import type { Clock } from '@contract/time';
import type { Api } from '../http/api';
import { loadHttpClient } from '../http/createApi';
import type { MetricSource, SectionContext } from '../parts';
import { unlessAborted } from './pause';

export interface ProbeContext {
  connect: SectionContext['connect'];
  /** Absent for a target without metrics. */
  query?: MetricSource['query'];
  /** Loads what the target's first request would, beyond the HTTP client. */
  loadModules?: () => Promise<unknown>;
  now: Clock;
}

type Reading = Pick<ProbeSample, 'value' | 'failure'>;
export type Sampler = (signal?: AbortSignal) => Promise<ProbeSample>;

export const probeMillis = (probe: Probe, setting: 'every' | 'timeout'): number =>
  parseDuration(probe[setting] ?? PROBE_DEFAULTS[setting]) ?? 0;

/** A probe that cannot be read has failed: nothing then says that the system is healthy. */
export function createSampler(probe: Probe, context: ProbeContext): Sampler {
  const { connect, query, loadModules, now } = context;
  const { name, timeout = PROBE_DEFAULTS.timeout } = probe;
  let api: Api | undefined;
  let loading: Promise<unknown> | undefined;

  async function read(signal: AbortSignal): Promise<Reading> {
    if (probe.kind === 'http') return request(probe, (api ??= connect(probe)), signal);
    if (!query) throw new Failure('probe-needs-metrics', { probe: name });
    return judge(probe, await query(probe.query, signal));
  }

  return async (cancel) => {
    // Our own loading must not count against the system. If it fails, the read says so.
    await (loading ??= Promise.allSettled([loadHttpClient(), loadModules?.()]));
    const time = now();
    const limit = AbortSignal.timeout(probeMillis(probe, 'timeout'));
    const signal = cancel ? AbortSignal.any([cancel, limit]) : limit;
    const attempt = read(signal).catch((error: unknown) => failed(toFailureData(error)));
    const reading =
      (await unlessAborted(attempt, signal)) ??
      failed(
        limit.aborted
          ? { code: 'probe-timeout', params: { probe: name, timeout } }
          : { code: 'cancelled', params: {} },
      );
    return { probe: name, time, ok: reading.failure === null, ...reading };
  };
}

const failed = (failure: FailureData, value: number | null = null): Reading => ({ value, failure });

const EVERY_STATUS = Array.from({ length: 300 }, (_, index) => 300 + index);

async function request(
  probe: Extract<Probe, { kind: 'http' }>,
  api: Api,
  signal: AbortSignal,
): Promise<Reading> {
  const began = performance.now();
  // A retry would hide the very failures that are to be counted.
  const once = { path: '', allow: EVERY_STATUS, retries: 0, signal };
  const { status } = await api.send({ ...once, timeoutMillis: 2 * probeMillis(probe, 'timeout') });
  const value = Math.round(performance.now() - began);
  if (probe.status === undefined ? status < 300 : status === probe.status) {
    return { value, failure: null };
  }
  return failed({ code: 'probe-status', params: { probe: probe.name, status } }, value);
}

/** Every series must lie within the limits. */
function judge(
  { name: probe, below, above }: Extract<Probe, { kind: 'promql' }>,
  values: number[],
): Reading {
  if (values.length === 0) return failed({ code: 'probe-empty', params: { probe } });
  if (values.some(Number.isNaN)) return failed({ code: 'probe-not-a-number', params: { probe } });
  const highest = values.reduce((a, b) => Math.max(a, b));
  const lowest = values.reduce((a, b) => Math.min(a, b));
  // JSON has no infinity.
  const finite = (value: number): number | null => (Number.isFinite(value) ? value : null);
  const beyond = (code: FailureData['code'], value: number, limit: number): Reading =>
    failed({ code, params: { probe, value: String(value), limit: String(limit) } }, finite(value));
  if (below !== undefined && highest >= below) return beyond('probe-too-high', highest, below);
  if (above !== undefined && lowest <= above) return beyond('probe-too-low', lowest, above);
  return { value: finite(below === undefined ? lowest : highest), failure: null };
}
