import type { LabStatus } from '../app/labStatus';
import type { FilledCommand } from './commands';
import type { Target } from './target';

/** A target in the app's list. Its id is also the profile under which its lab is signed in to. */
export interface SavedTarget {
  id: string;
  name: string;
  path: string;
  /** The user added it by its path, so the app never deletes it. */
  isOwnFile: boolean;
  lab: LabStatus;
}

export interface TargetContent {
  /** As written, without defaults. */
  target: Target;
  text: string;
  /** Saving gives it back, so that an edit made elsewhere meanwhile is not overwritten. */
  revision: string;
  /** The variables for which the keychain has a value that may go to today's addresses. */
  savedSecrets: string[];
}

/** Everything that a target can run on this computer. */
export interface Programs {
  folder: string;
  commands: FilledCommand[];
  /** What a kubeconfig runs for its credentials. */
  plugins: string[][];
}

export interface Review extends Programs {
  /** Stands for exactly what is shown. Giving it back is the consent. */
  digest: string;
  /** An earlier version was allowed. */
  isChanged: boolean;
}

/** The answer of a call that runs programs: nothing ran if it holds a review. */
export type Guarded<Value> = { review: Review } | { value: Value };
