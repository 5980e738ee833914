/** What a terminal acts on and does not show: colours, titles, character sets, cursor moves. */
const TERMINAL_CODE = String.raw`\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])|[\x0e\x0f]`;

/** SQL for a message as a terminal would show it. */
export const visibleTextSql = (message: string): string =>
  `CASE WHEN contains(${message}, chr(27)) OR contains(${message}, chr(15))
    THEN regexp_replace(${message}, '${TERMINAL_CODE}', '', 'g') ELSE ${message} END`;

/** SQL for text without letter case. By way of capitals, `σ` and `ς` become one letter. */
export const foldCaseSql = (text: string): string => `lower(upper(${text}))`;

/** The same in half the time, for millions of texts that are mostly ASCII. */
export const foldCaseOfColumnSql = (column: string): string =>
  `CASE WHEN strlen(${column}) = length(${column}) THEN lower(${column}) ELSE ${foldCaseSql(column)} END`;
