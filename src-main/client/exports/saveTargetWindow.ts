import { TELEMETRY_SIGNALS, type TelemetrySignal } from '@contract/telemetry/gaps';
import type { Manifest } from '@contract/telemetry/manifest';
import { secondsToMillis, timeRange } from '@contract/time';
import { writeWindowZip } from '../../backends/target/windowZip';
import type { WorkContext } from '../../jobs/work';
import { Faults } from '../faults';
import type { Transport } from '../http/transport';
import { LiveData } from '../liveData';
import { resumableRows } from '../slices/resumableRows';
import type { Slices } from '../slices/Slices';
import { checked, rangeQuery } from '../wire';
import { stepSchema } from '../downloads/fetchSignal';
import type { WindowRequest } from './saveWindow';

/** From a lab on a target, whose rows hold what the platform's exports have no columns for. */
export async function saveTargetWindow(
  transport: Transport,
  slices: Slices,
  { services, addedLabels = [], identifiedLabels = [], ...request }: WindowRequest,
  context: WorkContext,
  signals: readonly TelemetrySignal[] = TELEMETRY_SIGNALS,
): Promise<Manifest> {
  const signal = transport.signalFor(context);
  const faults = new Faults(transport);
  const live = new LiveData(transport);
  const { start_time: start, end_time: end } = rangeQuery(request.range);
  const range = timeRange(secondsToMillis(start), secondsToMillis(end));
  const step = checked(stepSchema, request.step);
  return writeWindowZip(
    {
      ...request,
      range,
      labels: [
        ...(await faults.runningAtStart(range)),
        ...(await faults.history(range)).map(
          (fault) =>
            identifiedLabels.find(
              ({ name, start }) => name === fault.name && start === fault.start,
            ) ?? fault,
        ),
        ...addedLabels,
      ],
      onlyServices: services,
      signals,
      absent: live.absent,
      inventory: () => faults.inventory(),
      saveRows: resumableRows(slices, { services, step }, (name, past, path, own) =>
        live.saveSignal(name, past, path, own, { services, step }),
      ),
    },
    { ...context, signal },
  );
}
