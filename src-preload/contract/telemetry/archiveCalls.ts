import { z } from 'zod';
import { importOptionsSchema, type Archive } from './archive';
import { TELEMETRY_SIGNALS } from './gaps';
import { SIGNALS } from './manifest';
import { EXPORT_STEPS } from './source';
import { timeRangeSchema } from '../time';
import { takes } from '../call';

const archive = z.object({ id: z.string().min(1).max(200) });

export const archiveCalls = {
  'archives.list': takes(z.null()).returns<Archive[]>(),
  /** Shows the native dialog. The import is a job, and the state says when the archive is open. */
  'archives.pick': takes(z.object({ what: z.enum(['files', 'folder']) })).returns(),
  'archives.open': takes(archive).returns(),
  /** Opens an archive whose import is under way, and has that take `first` before the other signals. */
  'archives.openEarly': takes(archive.extend({ first: z.enum(TELEMETRY_SIGNALS) })).returns(),
  'archives.close': takes(z.null()).returns(),
  /** Imports the pending files, or else the open archive, with these options. Null gives up. */
  'archives.setOptions': takes(importOptionsSchema.nullable()).returns(),
  'archives.forget': takes(archive).returns(),

  /** Asks where to save, then downloads as a job. False when the user cancels the dialog. */
  'live.download': takes(
    z.object({
      signal: z.enum([...SIGNALS, 'all']),
      range: timeRangeSchema,
      step: z.literal(EXPORT_STEPS),
    }),
  ).returns<boolean>(),
  /** Forgets what was fetched, so that the next search asks the server again. */
  'live.refresh': takes(z.null()).returns(),
};
