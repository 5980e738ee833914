import {
  BIGINT,
  BOOLEAN,
  DOUBLE,
  DuckDBScalarFunction,
  VARCHAR,
  type DuckDBType,
  type DuckDBValue,
} from '@duckdb/node-api';
import { isRounded, spelledNumber } from '../spreadsheetNumbers';
import { withWholeCharacters } from '../surrogates';
import { parseTime, type DateOrder } from '../times';
import { packTime } from '../timeSql';

/** A function of a cell and a constant setting. */
function cellFunction(
  name: string,
  returnType: DuckDBType,
  read: (cell: string, setting: string) => DuckDBValue,
): DuckDBScalarFunction {
  return DuckDBScalarFunction.create({
    name,
    parameterTypes: [VARCHAR, VARCHAR],
    returnType,
    mainFunction(_, input, output) {
      const cells = input.getColumnVector(0);
      const setting = String(input.getColumnVector(1).getItem(0));
      for (let row = 0; row < input.rowCount; row++) {
        const cell = cells.getItem(row);
        output.setItem(row, typeof cell === 'string' ? read(cell, setting) : null);
      }
      output.flush();
    },
  });
}

/** The rules that an import's SQL borrows from TypeScript. Each call costs about a microsecond. */
export const sqlFunctions = (): DuckDBScalarFunction[] => [
  cellFunction('parse_time', BIGINT, (cell, order) =>
    packTime(parseTime(cell, (order || undefined) as DateOrder | undefined)),
  ),
  cellFunction('spelled_number', DOUBLE, spelledNumber),
  cellFunction('is_rounded', BOOLEAN, isRounded),
  cellFunction('with_whole_characters', VARCHAR, withWholeCharacters),
];
