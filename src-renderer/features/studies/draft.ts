// The form of a new study, and what is wrong with it.
import type { PickedFile } from '@contract/app/appState';
import { paramText } from '@contract/evaluation/parameters';
import type { AlgorithmType } from '@contract/evaluation/scores';
import type { BuiltInChoice, PickedPackage, StudyForm } from '@contract/evaluation/studyCalls';
import { MAX_SEED } from '@contract/seeds';
import { wholeBetween } from '../../ui/wholeBetween';

export interface PackageDraft {
  file: PickedFile;
  name: string;
  /** `fallback` is the default of one that the package declares. */
  parameters: { name: string; values: string; fallback?: string }[];
}

export interface Draft {
  name: string;
  type: AlgorithmType;
  datasets: PickedFile[];
  train: PickedFile | null;
  builtIns: string[];
  packages: PackageDraft[];
  seeds: string;
}

export const EMPTY_DRAFT: Draft = {
  name: '',
  type: 'rca',
  datasets: [],
  train: null,
  builtIns: [],
  packages: [],
  seeds: '1, 2, 3',
};

export const packageDraftOf = ({ parameters, ...file }: PickedPackage): PackageDraft => ({
  file,
  name: file.name.replace(/\.zip$/i, ''),
  parameters: parameters.map((one) => ({
    name: one.name,
    values: '',
    fallback: paramText(one.default),
  })),
});

const hasRepeat = (values: unknown[]): boolean => new Set(values).size < values.length;

function seedsOf(text: string): number[] | null {
  const seeds = text
    .split(/[\s,，]+/)
    .filter(Boolean)
    .map((word) => wholeBetween(word, 0, MAX_SEED));
  return seeds.length > 0 && !hasRepeat(seeds) && seeds.every((seed) => seed !== null)
    ? seeds
    : null;
}

export type DraftProblem =
  'name' | 'datasets' | 'train' | 'algorithms' | 'algorithmNames' | 'parameters' | 'seeds';

export function problemsOf(draft: Draft, builtIns: BuiltInChoice[]): DraftProblem[] {
  const names = [...draft.builtIns, ...draft.packages.map(({ name }) => name.trim())];
  const isWrong: Record<DraftProblem, boolean> = {
    name: draft.name.trim() === '',
    datasets: draft.datasets.length === 0,
    train:
      !draft.train &&
      builtIns.some(({ name, isSplit }) => isSplit && draft.builtIns.includes(name)),
    algorithms: names.length === 0,
    algorithmNames: names.includes('') || hasRepeat(names),
    parameters: draft.packages.some(({ parameters }) => {
      const set = parameters.filter(({ values }) => values.trim()).map(({ name }) => name.trim());
      return set.includes('') || hasRepeat(set);
    }),
    seeds: seedsOf(draft.seeds) === null,
  };
  return (Object.keys(isWrong) as DraftProblem[]).filter((problem) => isWrong[problem]);
}

export const formOf = (draft: Draft): StudyForm => ({
  ...draft,
  datasets: draft.datasets.map(({ id }) => id),
  train: draft.train?.id ?? null,
  packages: draft.packages.map(({ file, name, parameters }) => ({
    fileId: file.id,
    name,
    parameters,
  })),
  seeds: seedsOf(draft.seeds) ?? [],
});
