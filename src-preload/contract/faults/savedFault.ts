import type { FaultDefinition, Repeat } from './faultDefinition';
import { faultTypeOf, type Template } from './faults';
import { Failure } from '../failure';
import type { Millis } from '../time';

export const MAX_FAULTS_IN_LAB = 200;

/** Why a lab that holds `held` faults cannot take `count` more, or null. */
export function lackOfRoom(count: number, held: number): Failure | null {
  const room = Math.max(0, MAX_FAULTS_IN_LAB - held);
  if (count <= room) return null;
  return new Failure('lab-lacks-room', { count, room, max: MAX_FAULTS_IN_LAB });
}

/** A definition that a server keeps, whether pending, running or long over. It may be invalid. */
export interface SavedFault {
  name: string;
  createdAt: Millis | null;
  /** Null for a category that we do not know. */
  template: Template | null;
  /** For the template of that name. */
  command?: string;
  /** Null for cron text outside the platform's three forms. */
  repeat: Repeat | null;
  app: string;
  pods: string[];
  /** As saved, such as `5m`. */
  duration: string;
  /** Cron text in UTC. */
  schedule: string;
  /** When a one-off fires, from a server that knows the year. */
  fireTime: Millis | null;
  /** Null unless the fault could be sent again as it is. */
  definition: FaultDefinition | null;
  /** The item as the server sent it. */
  raw: Record<string, unknown>;
}

/** Its type in ground truth. Null for a template that we do not know. */
export const savedType = ({ template, command }: SavedFault): string | null =>
  template && faultTypeOf({ template, command });

/** Someone else's fault may bear the same name, and must be neither counted nor deleted. */
export const isSameFault = (saved: SavedFault, fault: FaultDefinition): boolean =>
  saved.name === fault.name &&
  saved.schedule === fault.schedule &&
  saved.app === fault.app &&
  saved.template === fault.effect.template;
