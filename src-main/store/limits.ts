export const MIB = 2 ** 20;
export const GIB = 2 ** 30;

/** Each is stated in docs/reference/archives.md. */
export const LIMITS = {
  unpackedBytes: 64 * GIB,
  files: 20_000,
  /** Containers inside one another. A .tar.gz is two. */
  nesting: 8,
  lineBytes: 32 * MIB,
  /** In characters. A stack trace that is longer goes on in another row. */
  recordLength: MIB,
  jsonBytes: 32 * MIB,
  jsonDepth: 200,
  /** Of one value that is held whole while a JSON file streams, such as a trace or a series. */
  jsonValueBytes: 128 * MIB,
  jsonValueContainers: 5_000_000,
  histogramBounds: 1000,
  /** Real exports deflate about tenfold. Only sources past `harmlessBytes` are held to this. */
  compressionRatio: 200,
  harmlessBytes: 256 * MIB,
  cacheBytes: 10 * GIB,
  series: 500_000,
  listedProblems: 1000,
} as const;
