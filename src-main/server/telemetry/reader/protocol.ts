import type { Millis } from '@contract/time';
import type { Firing } from '../../../backends/backend';
import type { ShopIdentity } from '../../../backends/simulated/types';
import type { Answer } from '../../http/answers';
import type { LabTarget } from '../../options';

/** Where the telemetry comes from. It is the first message. */
export type ReaderSetUp = { shop: ShopIdentity } | { target: LabTarget };

/** A call that the lab has admitted, with what the reader cannot know by itself. */
export interface Read {
  path: string;
  query: unknown;
  json: unknown;
  acceptsZstd: boolean;
  now: Millis;
  firings: Firing[];
}

/** `open` and `pull` each get one reply. */
export type Order = { open: Read } | { pull: true } | { close: true };

export interface Reply {
  /** For `open`. Without a body, that is still to be pulled. */
  answer?: Omit<Answer, 'body'> & { body?: string | Buffer };
  /** For `pull`. Null at the end of the body, and left out where it broke off. */
  chunk?: Buffer | null;
}

export type Numbered<Message> = Message & { id: number };
