import { Accounts } from './accounts';
import { Exports } from './exports/exports';
import { Faults } from './faults';
import { Connection, Transport, type TransportOptions } from './http/transport';
import { Monitoring } from './monitoring';

export { suggestFileName } from './exports/fileName';
export { injectBody } from './faultWire';
export { normalizeBaseUrl } from './http/route';
export type { Credential } from './http/session';
export type { LiveLogCount, LivePoint, LiveSpan, LiveTrace } from './monitoring';
export { testConnection } from './testConnection';

export interface PlatformClient {
  baseUrl: string;
  accounts: Accounts;
  faults: Faults;
  monitoring: Monitoring;
  exports: Exports;
  /** The same client and session, with every call cancelled by `signal`. */
  withSignal: (signal: AbortSignal) => PlatformClient;
}

function clientOf(connection: Connection, signal?: AbortSignal): PlatformClient {
  const transport = new Transport(connection, signal);
  return {
    baseUrl: connection.route.baseUrl,
    accounts: new Accounts(transport),
    faults: new Faults(transport),
    monitoring: new Monitoring(transport),
    exports: new Exports(transport),
    withSignal: (other) => clientOf(connection, transport.signalFor({ signal: other })),
  };
}

/** A client of one server or lab. It holds no connection between calls, so needs no closing. */
export function createPlatformClient(options: TransportOptions): PlatformClient {
  return clientOf(new Connection(options));
}
