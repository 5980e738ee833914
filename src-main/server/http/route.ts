import type { Permission } from '@contract/accounts/capabilities';
import type { Answer } from './answers';

/** Who made a call. */
export interface Caller {
  userId: number;
  isOwner: boolean;
  permissions: Permission[];
  /** Null for an API key. */
  tokenId: string | null;
}

export interface Call {
  query: unknown;
  /** The body, read as JSON whatever its Content-Type. */
  json: () => unknown;
  /** The body as it arrives, for a route with `streamsBody`. */
  body: { type: string; chunks: () => AsyncIterator<Buffer> };
  /** The client's IP address. */
  address: string;
  /** Whether the client takes an answer that is compressed with zstd. */
  acceptsZstd: boolean;
  /** Ends if the client leaves before it has its answer. */
  signal: AbortSignal;
}

interface Endpoint {
  method: 'GET' | 'POST' | 'PUT';
  path: string;
  /** What the platform puts before the reason for a failure. The default is `error: `. */
  failurePrefix?: string;
  /** Takes an upload, and bounds its size itself. */
  streamsBody?: true;
}

interface PublicRoute extends Endpoint {
  access: 'public';
  handle(call: Call): Answer | Promise<Answer>;
}

export interface GuardedRoute extends Endpoint {
  access: Permission | 'signed-in' | 'owner';
  /** A lab's reader process answers it. */
  isHeavy?: true;
  handle(call: Call, caller: Caller): Answer | Promise<Answer>;
}

/** What of a call reaches the reader process. */
export type ReadCall = Pick<Call, 'query' | 'json' | 'acceptsZstd' | 'signal'>;

export interface HeavyRoute extends GuardedRoute {
  isHeavy: true;
  handle(call: ReadCall): Answer | Promise<Answer>;
}

export type Route = PublicRoute | GuardedRoute;

const guarded =
  (method: Endpoint['method']) =>
  (path: string, access: GuardedRoute['access'], handle: GuardedRoute['handle']): GuardedRoute => ({
    method,
    path,
    access,
    handle,
  });
export const get = guarded('GET');
export const post = guarded('POST');

/** List a new one in telemetry/reader/entry.ts too. */
export const heavyGet = (path: string, handle: HeavyRoute['handle']): HeavyRoute => ({
  method: 'GET',
  path,
  access: 'dataMonitor',
  isHeavy: true,
  handle,
});
