/** Gives the SQL for a text. */
export type Bind = (value: string) => string;

/** Collects parameters, which are named `prefix` and a number. */
export function binder(prefix: string): { bind: Bind; params: Record<string, string> } {
  const params: Record<string, string> = {};
  const bind: Bind = (value) => {
    const name = `${prefix}${Object.keys(params).length}`;
    params[name] = value;
    return `$${name}::VARCHAR`;
  };
  return { bind, params };
}

/** In hexadecimal, a text is as safe as a parameter, with which DuckDB would plan its statement twice. */
export const hexLiteralSql: Bind = (value) =>
  `decode(from_hex('${Buffer.from(value).toString('hex')}'))`;
