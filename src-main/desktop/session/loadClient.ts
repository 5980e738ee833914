import type { createPlatformClient } from '../../client';

/** The client is loaded with the first server, since the login screen and archives need none. */
export const loadClient = (): Promise<{ createPlatformClient: typeof createPlatformClient }> =>
  import('../../client');
