import { hasCode, type Failure } from '@contract/failure';
import type { SourceFile } from '../formats/files';
import { headOf, isAboutOneFile, type Recognised } from '../formats/recognise';
import { sideBySide } from '../jobs/sideBySide';
import { FileSink } from '../store/ingest/fileSink';
import { Problems } from '../store/problems';
import { withStager, type Stager } from '../store/ingest/stager';
import { coresFor, SIGNALS, type Staging } from '../store/ingest/staging';
import type { Signal } from '../store/model';
import type { RowSink } from '../store/rowSink';

const bytesOf = (files: Recognised[]): number =>
  files.reduce((sum, { file }) => sum + file.bytes, 0);

/** Each chunk waits for the store to take the rows of the one before. */
function paced(
  file: SourceFile,
  sink: RowSink,
  onChunk: (bytes: number) => Promise<void>,
): SourceFile {
  return {
    ...file,
    async *read(options) {
      for await (const chunk of file.read(options)) {
        await sink.drain();
        await onChunk(chunk.length);
        yield chunk;
      }
    },
  };
}

export interface Reads {
  /** Settles once the last row of the signal has been staged. */
  whenStaged: (signal: Signal) => Promise<unknown>;
  /** Gives the failures of the files that could not be read to their end. */
  finished: Promise<Failure[]>;
}

/** Stages the rows of `files`, which are those of `staging.files`, each signal in its turn. */
export function readFiles(
  staging: Staging,
  files: Recognised[],
  problems: Problems,
  onRead: (bytes: number) => void = () => undefined,
): Reads {
  const numbered = files.map((one, number) => ({ ...one, number }));
  const failures: Failure[] = [];

  async function readOne(
    { file, format, number, arrival, reading: kept }: (typeof numbered)[number],
    stager: Stager,
    { found, serves }: { found: Problems; serves: Signal[] },
    signal: AbortSignal,
  ): Promise<void> {
    const sink = new FileSink(staging, stager, number, found);
    const onChunk = async (bytes: number): Promise<void> => {
      signal.throwIfAborted();
      await staging.order?.waitForTurn(serves, signal);
      onRead(bytes);
    };
    try {
      signal.throwIfAborted();
      await arrival?.(signal);
      // The heads of thousands of large files are too much to keep.
      const reading = kept ?? (await format.recognise(await headOf(file, staging.options)));
      await reading?.read(sink, paced(file, sink, onChunk));
    } catch (error) {
      // Rows before the damage may be wrong, but those before a cut are not.
      const isFatal =
        hasCode(error, 'zip-damaged') ||
        (hasCode(error, 'archive-cut-short') && files.length === 1);
      if (isFatal || !isAboutOneFile(error)) throw error;
      failures.push(error);
      found.addFailure(file.name, error, sink.hasRows ? 'stopped' : 'skipped');
    }
    await sink.drain();
  }

  const lanes = SIGNALS.map((name) => {
    const own = numbered.filter(({ signal }) => (signal ?? 'points') === name);
    return {
      name,
      own,
      serves: own.some(({ mixesSignals }) => mixesSignals) ? SIGNALS : [name],
      // Apart for each signal, so that which problems are listed does not depend on timing.
      found: new Problems(),
      ending: Promise.withResolvers<undefined>(),
    };
  });
  const finished = sideBySide<Staging, unknown[]>(
    staging,
    lanes.map((lane) => async (context: Staging) => {
      const { name, own, ending } = lane;
      if (own.length > 0) {
        const bytes = bytesOf(own);
        const connections = coresFor(staging, bytes, bytesOf(files));
        await withStager(context, { name, connections, bytes }, async (stager) => {
          for (const one of own) await readOne(one, stager, lane, context.signal);
        });
      }
      ending.resolve(undefined);
    }),
  ).then(() => {
    for (const { found } of lanes) problems.addAll(found);
    return failures;
  });

  const whenStaged = (signal: Signal): Promise<unknown> => {
    const sources = lanes.filter(({ serves }) => serves.includes(signal));
    return Promise.race([Promise.all(sources.map(({ ending }) => ending.promise)), finished]);
  };
  return { finished, whenStaged };
}

export const toStagedFiles = (files: Recognised[]): Staging['files'] =>
  files.map(({ file: { name, bytes, modifiedAt }, signal, mixesSignals, columns }) => ({
    name,
    bytes,
    signal,
    mixesSignals,
    columns,
    modifiedAt,
    isReference: false,
    lines: [],
  }));
