import { stat, writeFile } from 'node:fs/promises';
import type { Progress } from '@contract/app/progress';
import type { Parameter } from '@contract/evaluation/parameters';
import type { BuiltInChoice, StudyForm } from '@contract/evaluation/studyCalls';
import { BUILT_IN_ALGORITHMS } from '../../evaluation/algorithms';
import { readConfig } from '../../evaluation/packages/config';
import { sandboxProblem } from '../../evaluation/runner/sandbox';
import {
  openResults,
  parseStudy,
  readLastStudy,
  readStudy,
  refuseReplacingInput,
  runStudy,
} from '../../evaluation/study';
import type { WorkContext } from '../../jobs/work';
import { writeWhole } from '../../storage/writeWhole';
import type { StudyPlan } from './consent';
import { readRunLog, saveFromStudy, viewStudy, type SaveRequest } from './resultFiles';
import { studyText } from './studyText';
import { serve } from '../workers/serve';

/** Main drops a report that follows another closely, and the next may be minutes away. */
const REPEAT_PROGRESS_MS = 500;

interface Draft {
  form: StudyForm;
  /** By the ids in the form. */
  paths: Record<string, string>;
  file: string;
}

interface RunRequest {
  file: string;
  text: string;
  out: string;
  allowUnconfined: boolean;
  buildEnvironments: boolean;
}

const methods = {
  builtIns: (): BuiltInChoice[] =>
    BUILT_IN_ALGORITHMS.map(({ name, type, isSplit }) => ({ name, type, isSplit })),
  parameters: async (path: string): Promise<Parameter[]> =>
    (await stat(path)).isDirectory() ? (await readConfig(path)).parameters : [],
  check: ({ form, paths, file }: Draft): void =>
    void parseStudy(studyText(form, paths, file), file),
  async create({ form, paths, file }: Draft): Promise<void> {
    const text = studyText(form, paths, file);
    refuseReplacingInput({ ...parseStudy(text, file), path: '' }, file);
    await writeWhole(file, (temporary) => writeFile(temporary, text));
  },
  async plan(file: string): Promise<StudyPlan> {
    const { name, text, algorithms } = await readStudy(file);
    const packages = algorithms.flatMap(({ source }) => ('path' in source ? source : []));
    return {
      name,
      text,
      packages: packages.map(({ path }) => path),
      interpreters: packages.flatMap(({ python }) => python ?? []),
      hasSandbox: (await sandboxProblem('bwrap')) === null,
    };
  },
  /** The name of the results in a folder, and the study file behind them if it is still there. */
  async identify(out: string): Promise<{ name: string; file: string | null }> {
    const { name } = await openResults(out);
    const file = (await readLastStudy(out))?.path ?? null;
    return { name, file: file !== null && (await stat(file).catch(() => null)) ? file : null };
  },
  async run(
    { file, text, ...options }: RunRequest,
    { signal, onProgress }: WorkContext,
  ): Promise<void> {
    let latest: Progress = { done: 0, total: null };
    const repeating = setInterval(() => onProgress?.(latest), REPEAT_PROGRESS_MS);
    try {
      await runStudy(parseStudy(text, file), {
        ...options,
        signal,
        onProgress: ({ stage, done, total }) => onProgress?.((latest = { stage, done, total })),
      });
    } finally {
      clearInterval(repeating);
    }
  },
  view: viewStudy,
  log: readRunLog,
  save: (request: SaveRequest, { signal }: WorkContext) => saveFromStudy(request, signal),
  close: () => undefined,
};
export type StudyMethods = typeof methods;

serve(methods);
