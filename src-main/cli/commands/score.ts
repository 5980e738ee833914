import { Failure, toFailureData } from '@contract/failure';
import {
  ALGORITHM_TYPE_KEYS,
  type AlgorithmType,
  type IndicatorScores,
} from '@contract/evaluation/scores';
import { Option, type Command } from 'commander';
import { readFile } from 'node:fs/promises';
import { printJson, printTable, warn } from '../output';

interface ScoreFlags {
  type: AlgorithmType;
  reference?: boolean;
  json?: boolean;
}

const SHOWN_DECIMALS = 4;

export function addScoreCommand(program: Command): void {
  program
    .command('score')
    .description("score an algorithm's result by the labels that it carries")
    .argument('<result>', 'a JSON file, plain or doubly encoded')
    .addOption(
      new Option('--type <type>', "the algorithm's type")
        .choices(ALGORITHM_TYPE_KEYS)
        .makeOptionMandatory(),
    )
    .option('--reference', "give an AIOpsArena server's numbers, with its bugs and rounding")
    .option('--json', 'print JSON')
    .action(async (path: string, { type, reference, json }: ScoreFlags) => {
      const { classesWithoutColumn, refuseBlindResult, scoreResult } =
        await import('../../evaluation/scoring');
      const text = await readText(path);
      refuseBlindResult(type, text);
      const scores = scoreResult(type, text, reference ? 'reference' : 'textbook');
      // AIOpsArena fails on an empty series, where the scorer gives null.
      if (rowsOf(scores).some(({ value }) => value === null)) throw new Failure('result-empty');
      const unscored = type === 'classification' ? classesWithoutColumn(text) : [];
      if (unscored.length > 0) {
        warn(
          `arena: y_true holds ${unscored.join(', ')}, for which probabilities has no column. Those cases are misses. Classes are numbered from 0.`,
        );
      }
      await (json ? printJson(scores) : show(scores));
    });
}

async function readText(path: string): Promise<string> {
  const bytes = await readFile(path).catch((error: unknown) => {
    // Node names no path in this error.
    throw toFailureData(error).code === 'file-is-folder'
      ? new Failure('file-is-folder', { path })
      : error;
  });
  // PowerShell redirects output as UTF-16.
  return new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
}

const rowsOf = (
  scores: IndicatorScores,
): { indicator: string; field: string; value: number | null }[] =>
  Object.entries(scores).flatMap(([indicator, fields]) =>
    Object.entries(fields).map(([field, value]) => ({ indicator, field, value })),
  );

const show = (scores: IndicatorScores): Promise<void> =>
  printTable(
    ['Indicator', 'Field', 'Score'],
    rowsOf(scores).map(({ indicator, field, value }) => [
      indicator,
      field,
      Number(value?.toFixed(SHOWN_DECIMALS)),
    ]),
  );
