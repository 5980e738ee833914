// The types of a benchmark row's function.

/** @typedef {import('./report.mjs').Row} Row */
/** @typedef {{ zip: string, extracted: string, unzipMs: number, home: string, texts: string[] }} Export */
/** @typedef {(data: Export) => Promise<Row[]>} SizedWork */
/** @typedef {(scratch: string, dataFolder: string) => Promise<Row[]>} Work */

export {};
