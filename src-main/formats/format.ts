import type { ImportOptions } from '@contract/telemetry/archive';
import type { TablePreview } from '@contract/telemetry/columns';
import type { Signal } from '../store/model';
import type { RowSink } from '../store/rowSink';
import type { SourceFile } from './files';

/**
 * `certain`: a mark of this format alone. `likely`: its shape, which another may share.
 * `possible`: a last resort, which any other claim beats.
 */
export const CONFIDENCES = ['possible', 'likely', 'certain'] as const;
export type Confidence = (typeof CONFIDENCES)[number];

/** The start of a file: at least 64 KiB or all of it, and up to 1 MiB where lines are long. */
export interface FileHead {
  file: SourceFile;
  bytes: Buffer;
  /** Without a byte order mark. The last line may be cut off. */
  text: string;
  /** Nothing follows. */
  isWhole: boolean;
  options: ImportOptions;
}

/** A format's claim on a file. */
export interface Reading {
  confidence: Confidence;
  /** What the file holds, if rows. Each signal is imported on its own. */
  signal: Signal | null;
  /** It may hold other signals too, so those must wait for it. */
  mixesSignals?: true;
  /** The staged columns that it fills. Stating them makes an import quicker. */
  columns?: string[];
  /** For a table in no known layout: what the user sees in order to map its columns. */
  table?: TablePreview;
  /** A `Failure` about this file alone is reported, and the rows before it are kept. */
  read(into: RowSink, file: SourceFile): Promise<void> | void;
}

/** A kind of file. formats/index.ts lists them. */
export interface Format {
  /** As `arena inspect` shows it. */
  name: string;
  /** Its files come together, so those that it is certain of speak for those that another shares. */
  isDataSet?: true;
  /** It is never `certain`, and so need not be asked once an earlier format is `likely`. */
  isGeneric?: true;
  /** Null for another kind of file. Throws a `Failure` for one that is nearly of this kind. */
  recognise(head: FileHead): Reading | null | Promise<Reading | null>;
}
