// The one rule for whether a span failed, where its tracer marks failures but did not mark this.

export const GRPC_ATTRIBUTE = 'rpc.grpc.status_code';
/** From before OpenTelemetry's conventions. Their values may be names, such as `Unavailable`. */
export const OLDER_GRPC_ATTRIBUTES = ['grpc.status_code', 'grpc.code', 'grpc.status'];
/** The most telling first. A gRPC code counts before them all. */
export const HTTP_ATTRIBUTES = ['http.response.status_code', 'http.status_code'];

/** The lowest HTTP status that fails a span. */
export const SERVER_ERROR = 500;

/** By code, in small letters and without `_`. */
// prettier-ignore
const GRPC_NAMES = [
  'ok', 'cancelled', 'unknown', 'invalidargument', 'deadlineexceeded', 'notfound', 'alreadyexists',
  'permissiondenied', 'resourceexhausted', 'failedprecondition', 'aborted', 'outofrange',
  'unimplemented', 'internal', 'unavailable', 'dataloss', 'unauthenticated',
];
// Go spells `Canceled` with one l.
const GRPC_CODES = new Map([
  ...GRPC_NAMES.map((name, code) => [name, code] as const),
  ['canceled', 1],
]);
/** By OpenTelemetry's conventions, the other codes are the caller's doing and fail only its span. */
const GRPC_SERVER_ERRORS = [2, 4, 12, 13, 14, 15];

export const grpcCodeOfName = (name: string): number | undefined =>
  GRPC_CODES.get(name.toLowerCase().replaceAll('_', ''));

export const grpcCodeOfNameSql = (name: string): string =>
  `(MAP {${Array.from(GRPC_CODES, ([key, code]) => `'${key}': ${code}`).join()}})[replace(lower(${name}), '_', '')]`;

export const isGrpcFailure = (code: number, isClient: boolean): boolean =>
  isClient ? code !== 0 : GRPC_SERVER_ERRORS.includes(code);

export const isGrpcFailureSql = (code: string, isClient: string): string =>
  `if(${isClient}, ${code} <> 0, ${code} IN (${GRPC_SERVER_ERRORS.join()}))`;
