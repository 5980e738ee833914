/** The first choice of a rule from Chromium, such as `PROXY host:3128; DIRECT`, as a URL. */
export function proxyUrlOf(rule: string): string | undefined {
  const [kind = 'DIRECT', address] = rule.trim().split(/[;\s]+/);
  if (kind === 'DIRECT' || !address) return undefined;
  return `${kind === 'PROXY' ? 'http' : kind.toLowerCase()}://${address}`;
}
