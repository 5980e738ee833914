import { z } from 'zod';
import type { Archive, PendingImport } from '../telemetry/archive';
import type { Capability, Permission } from '../accounts/capabilities';
import type { FailureData } from '../failure';
import { LANGUAGES } from '../language';
import type { SavedTarget } from '../targets/savedTarget';
import { isTimeZone, type Millis } from '../time';
import type { LabStatus } from './labStatus';

export const THEMES = ['system', 'light', 'dark'] as const;

export const preferencesSchema = z.object({
  language: z.enum(LANGUAGES),
  theme: z.enum(THEMES),
  /** Null follows the system. */
  timeZone: z.string().refine(isTimeZone).nullable(),
  sidebarOpen: z.boolean(),
});
export type Preferences = z.infer<typeof preferencesSchema>;

/** A file that the user chose in a native dialog. The window sends back only the id. */
export interface PickedFile {
  id: string;
  name: string;
}

export interface ServerProfile {
  id: string;
  name: string;
  url: string;
  caFile: PickedFile | null;
  useSystemProxy: boolean;
  /** A sign-in is kept for it, so it can be resumed without a password. */
  signedIn: boolean;
}

/** The built-in lab is a profile of its own, whose address changes with each start. */
export const LAB_PROFILE_ID = 'lab';

export interface Session {
  profileId: string;
  /** Empty for an API key on a server that cannot say whose it is. */
  userName: string;
  email: string;
  roles: string[];
  capabilities: Capability[];
  /** Null on a server without authorities, where everyone may do everything. */
  permissions: Permission[] | null;
  tokenKeptIn: 'keychain' | 'memory';
  /** The server's clock minus ours. */
  clockOffset: Millis;
}

/** What main knows and the window draws. It holds no secret. */
export interface AppState {
  preferences: Preferences;
  profiles: ServerProfile[];
  targets: SavedTarget[];
  session: Session | null;
  /** While an archive is open, it is the source of every monitoring screen. */
  archive: Archive | null;
  pendingImport: PendingImport | null;
  lab: LabStatus & { signedIn: boolean };
  /** Things that went wrong outside any call, such as a damaged settings file. */
  notices: FailureData[];
}
