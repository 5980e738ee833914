/** SQL for the first of these labels of a series, with dots or with underscores. */
export function labelSql(...names: string[]): string {
  const spellings = new Set(names.flatMap((name) => [name, name.replaceAll('.', '_')]));
  return `coalesce(${[...spellings].map((name) => `nullif(labels ->> '/${name}', '')`).join()})`;
}
