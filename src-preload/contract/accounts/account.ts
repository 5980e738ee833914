import type { Permission } from './capabilities';
import type { Millis } from '../time';

/** Who signed in. AIOpsArena says so only in its answer to a password. */
export interface Identity {
  username: string;
  email: string | null;
}

/** What users say about themselves. */
export interface ProfileFields {
  name: string;
  email: string;
  phone: string;
  department: string;
  description: string;
  /** Empty, or a `data:` URL. */
  avatar: string;
}

export interface UserProfile extends ProfileFields {
  roles: string[];
  createdAt: Millis | null;
  editedAt: Millis | null;
}

export type UserProfileChange = Partial<ProfileFields>;

/** Which routes the user may open. */
export type Authority = Record<'home' | 'userCenter' | Permission, boolean>;

/** What a mailed code is for. */
export type CodePurpose = 'register' | 'retrieve';

/** Mail that a lab without SMTP keeps for its owner. */
export interface OutboxMail {
  to: string;
  subject: string;
  text: string;
  time: Millis;
}
