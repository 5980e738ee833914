import { rename, writeFile } from 'node:fs/promises';
import { Failure } from '@contract/failure';
import { zipStream } from '../../formats/containers/zipStream';
import type { WorkContext } from '../../jobs/work';
import { writeWhole } from '../../storage/writeWhole';
import type { Transport } from '../http/transport';
import { fetchSignalFiles, type SlicedRequest } from './slicedSignal';

/** One export as a zip, which appears only whole. No rows is `export-empty` unless they are faults. */
export function downloadSignal(
  transport: Transport,
  request: Omit<SlicedRequest, 'partPath'>,
  path: string,
  context: WorkContext,
): Promise<void> {
  return writeWhole(path, async (temporaryPath) => {
    await writeFile(temporaryPath, '');
    const partPath = `${temporaryPath}.slice`;
    const files = await fetchSignalFiles(transport, { ...request, partPath }, context);
    try {
      if (files.zipPath) await rename(files.zipPath, temporaryPath);
      else {
        const entries = files.entries.map(({ name, content }) => ({ name, text: content }));
        const signal = transport.signalFor(context);
        await writeFile(temporaryPath, zipStream(entries, new Date()), { signal });
      }
      const isWorthAFile = request.signal === 'faults' ? files.entries.length > 0 : files.hasRows;
      if (!isWorthAFile) throw new Failure('export-empty');
    } finally {
      await files.remove();
    }
  });
}
