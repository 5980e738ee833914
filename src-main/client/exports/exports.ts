import type { TelemetrySignal } from '@contract/telemetry/gaps';
import type { Manifest, Signal } from '@contract/telemetry/manifest';
import { SERVER_METRIC_STEP, TARGET_METRIC_STEP } from '@contract/telemetry/source';
import type { TimeRange } from '@contract/time';
import type { WorkContext } from '../../jobs/work';
import { writeWhole } from '../../storage/writeWhole';
import { ENDPOINTS, type Endpoint } from '../endpoints';
import type { Call, Transport } from '../http/transport';
import { resumably, type Slices } from '../slices/Slices';
import { downloadSignal } from '../downloads/downloadSignal';
import { fetchZip } from '../downloads/fetchZip';
import type { WindowRequest } from './saveWindow';

/**
 * A file appears at `path` only as a whole zip. A failure leaves an existing one as it was. The
 * writers of a window load at their first use, since they bring DuckDB and the text decoders.
 */
export class Exports {
  constructor(private readonly transport: Transport) {}

  /** Seconds between metric points, unless the user chooses. */
  get usualStep(): number {
    return this.transport.can('target') ? TARGET_METRIC_STEP : SERVER_METRIC_STEP;
  }

  /**
   * One export in the server's own layout; `step` is the seconds between metric points. No rows is
   * `export-empty`, except for faults: that none happened is worth a file.
   */
  download(
    signal: Signal,
    range: TimeRange,
    step: number,
    path: string,
    context: WorkContext = {},
  ): Promise<void> {
    return this.#resumably(context, (transport, slices) =>
      downloadSignal(transport, { signal, range, step, slices }, path, context),
    );
  }

  /** All four signals as one archive with a manifest. An empty signal is recorded there. */
  async saveWindow(request: WindowRequest, context: WorkContext = {}): Promise<Manifest> {
    const save = this.transport.can('target')
      ? (await import('./saveTargetWindow')).saveTargetWindow
      : (await import('./saveWindow')).saveWindow;
    return this.#resumably(context, (transport, slices) =>
      save(transport, slices, request, context),
    );
  }

  /** One signal of a lab on a target, as an archive with its labels and manifest. */
  async saveRows(
    signal: TelemetrySignal,
    request: WindowRequest,
    context: WorkContext = {},
  ): Promise<Manifest> {
    const { saveTargetWindow } = await import('./saveTargetWindow');
    return this.#resumably(context, (transport, slices) =>
      saveTargetWindow(transport, slices, request, context, [signal]),
    );
  }

  /** The skeleton of an algorithm package; a split one trains and tests separately. */
  algorithmTemplate(isSplit: boolean, path: string, context: WorkContext = {}): Promise<void> {
    const query = { is_split: Number(isSplit) };
    return this.#save(ENDPOINTS.packageTemplate, { ...context, query }, path);
  }

  /** One version of an imported package. Needs the `versions` capability. */
  algorithmPackage(
    query: { id: number; version: number },
    path: string,
    context: WorkContext = {},
  ): Promise<void> {
    return this.#save(ENDPOINTS.algorithmPackage, { ...context, query }, path);
  }

  sampleDataset(path: string, context: WorkContext = {}): Promise<void> {
    return this.#save(ENDPOINTS.sampleDataset, context, path);
  }

  /** Removes all that is kept of this server's telemetry, for screens too. */
  async forgetSlices(): Promise<void> {
    const { cache, server } = this.transport.connection.slices;
    await cache?.forget(server);
  }

  #resumably<T>(
    context: WorkContext,
    work: (transport: Transport, slices: Slices) => Promise<T>,
  ): Promise<T> {
    const transport = this.transport.forExport(context);
    return resumably(transport.connection.slices, context, (slices) => work(transport, slices));
  }

  async #save(endpoint: Endpoint, call: Call, path: string): Promise<void> {
    await writeWhole(path, (temporaryPath) =>
      fetchZip(this.transport, endpoint, call, temporaryPath),
    );
  }
}
