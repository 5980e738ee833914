import { z } from 'zod';
import type { PickedFile } from '../app/appState';
import { takes } from '../call';
import type { FailureData } from '../failure';
import type { Millis } from '../time';
import type { Parameter } from './parameters';
import { ALGORITHM_TYPE_KEYS, type AlgorithmType } from './scores';
import type { StudyRun } from './studies';
import type { StudySummary } from './studySummary';
import { STUDY_TABLES } from './tables/studyTables';
import { TABLE_FORMATS } from './tables/table';

/** A study that the window has created or opened. */
export interface ListedStudy {
  id: string;
  name: string;
  /** Null for results whose study file is unknown, such as a colleague's. */
  file: string | null;
  /** The results folder, which need not exist yet. */
  out: string;
  /** As it was last run. */
  buildsEnvironments: boolean;
  /** It was started in the window, and has not come to its end. */
  isUnfinished: boolean;
  /** Of its last run since the app started. */
  jobId: string | null;
}

export type RunRow = Omit<StudyRun, 'judgement' | 'scores'> & {
  /** The algorithm with its swept parameters. */
  label: string;
  /** The one that ranks. */
  score: number | null;
};

export interface StudyView {
  /** Why the study file cannot be run. */
  problem: FailureData | null;
  hasPackages: boolean;
  /** Null until the study has come to its end once. */
  results: {
    finishedAt: Millis;
    /** The study file has been edited since. */
    isOutdated: boolean;
    summary: StudySummary;
    runs: RunRow[];
  } | null;
}

export interface BuiltInChoice {
  name: string;
  type: AlgorithmType;
  isSplit: boolean;
}

/** `parameters` are those that a folder's config.yaml declares. */
export type PickedPackage = PickedFile & { parameters: Parameter[] };

const text = z.string().max(10_000);
const fileId = z.uuid();

const studyFormSchema = z.object({
  name: text,
  type: z.enum(ALGORITHM_TYPE_KEYS),
  datasets: z.array(fileId),
  train: fileId.nullable(),
  builtIns: z.array(text),
  packages: z.array(
    z.object({
      fileId,
      name: text,
      /** `values` are separated by commas. Several are swept. */
      parameters: z.array(z.object({ name: text, values: text })),
    }),
  ),
  seeds: z.array(z.int()),
});
export type StudyForm = z.infer<typeof studyFormSchema>;

const one = z.object({ id: z.uuid() });
const ranked = one.extend({ rankBy: text.optional() });
/** A run's files are asked for by its log's path, which main looks up among the results. */
const oneRun = one.extend({ logPath: text });
const picked = z.object({ what: z.enum(['files', 'folder']) });

const studyExportSchema = z.discriminatedUnion('what', [
  z.object({
    what: z.literal('table'),
    table: z.enum(STUDY_TABLES),
    format: z.enum(TABLE_FORMATS),
    allColumns: z.boolean(),
  }),
  z.object({ what: z.literal('chart'), sweep: z.int().min(0) }),
  z.object({ what: z.enum(['runs', 'cases']) }),
  z.object({ what: z.literal('predictions'), logPath: text }),
  z.object({ what: z.literal('bundle'), withData: z.boolean() }),
]);
export type StudyExport = z.infer<typeof studyExportSchema>;

/** None needs a server. Those that show a dialog give null or nothing when it is cancelled. */
export const studyCalls = {
  'studies.list': takes(z.null()).returns<ListedStudy[]>(),
  'studies.builtIns': takes(z.null()).returns<BuiltInChoice[]>(),
  'studies.pickData': takes(picked).returns<PickedFile[]>(),
  'studies.pickPackage': takes(picked).returns<PickedPackage | null>(),
  /** Asks where to save the study file, and gives the study's id. */
  'studies.create': takes(studyFormSchema).returns<string | null>(),
  /** A study file, or a results folder. */
  'studies.open': takes(picked).returns<string | null>(),
  'studies.chooseFolder': takes(one).returns(),
  /** Takes it off the list. Its files stay. */
  'studies.forget': takes(one).returns(),
  'studies.show': takes(one.extend({ what: z.enum(['file', 'out']) })).returns(),

  /** Asks for any consent that it needs, and starts a job. */
  'studies.run': takes(one.extend({ buildsEnvironments: z.boolean() })).returns(),
  'studies.view': takes(ranked).returns<StudyView>(),
  /** The end of it. */
  'studies.log': takes(oneRun).returns<{ text: string; isCut: boolean }>(),
  'studies.save': takes(ranked.extend({ file: studyExportSchema })).returns(),
};
