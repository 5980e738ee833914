import type { Agent } from 'node:http';
import type { ReceiveBuffer } from './ReceiveBuffer';

export interface ApiRequest {
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Below the base URL, with its variable parts already encoded. '' is the base itself. */
  path: string;
  query?: Record<string, string | number | string[] | undefined>;
  json?: unknown;
  form?: Record<string, string | number | string[] | undefined>;
  headers?: Record<string, string>;
  /** Statuses beyond 2xx that the caller handles itself. */
  allow?: number[];
  /** A POST that changes nothing, and so may be retried like a GET. */
  isRead?: boolean;
  /** How often a read is tried again after a passing fault. */
  retries?: number;
  /** For each try. */
  timeoutMillis?: number;
  /** The largest answer, once unpacked. */
  maxBytes?: number;
  /** Takes the answer's bytes, and so overwrites those of the answer that it took before. */
  into?: ReceiveBuffer;
  signal?: AbortSignal;
}

export interface ApiAnswer {
  status: number;
  headers: Record<string, string | string[] | undefined>;
  bytes: Buffer;
  /** The bytes as text, decoded when first asked for. */
  readonly body: string;
}

export function answerOf(
  { status, headers }: Pick<ApiAnswer, 'status' | 'headers'>,
  bytes: Buffer,
): ApiAnswer {
  let text: string | undefined;
  return {
    status,
    headers,
    bytes,
    get body() {
      return (text ??= bytes.toString());
    },
  };
}

/** One HTTP API. Whatever goes wrong is a Failure that says what to fix, and quotes no secret. */
export interface Api {
  /** For messages. */
  readonly address: string;
  send(request: ApiRequest): Promise<ApiAnswer>;
  /** For a text from the API that goes into a message. */
  redact(text: string): string;
}

/** Where requests go and how they prove themselves. It is asked for each, since tokens expire. */
export interface Access {
  baseUrl: string;
  headers: Record<string, string>;
  agent?: Agent;
  /** The one that the agent uses, for messages. */
  proxy?: URL | null;
  /** Only for a kubeconfig that says so. */
  skipsTlsCheck?: boolean;
  /** Values that no message may quote. */
  secrets: string[];
}

/** The value of a secret, from the keychain or the environment. */
export type Secrets = Readonly<Record<string, string | undefined>>;
