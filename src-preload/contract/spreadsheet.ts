/**
 * Options for csv-stringify, for every table that users save. Text that a spreadsheet would run as
 * a formula gets a leading apostrophe; numbers stay numbers.
 */
export const SPREADSHEET_CSV = {
  // Without the mark, spreadsheets read UTF-8 in the legacy encoding of the system.
  bom: true,
  cast: { string: (text: string): string => (/^[=+\-@\t\r]/.test(text) ? `'${text}` : text) },
  quoted_match: /\r/,
};
