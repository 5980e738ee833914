import { z } from 'zod';
import type { OutboxMail, UserProfile } from './account';
import { isAllowedPassword, isApiKey, isEmail } from './accountRules';
import type { PickedFile } from '../app/appState';
import { takes } from '../call';

const profileId = z.string().min(1).max(100);
const text = z.string().max(1000);
const email = z.string().refine(isEmail);
const newPassword = z.string().refine(isAllowedPassword);

const connection = z.object({
  url: text,
  caFileId: z.string().nullable(),
  useSystemProxy: z.boolean(),
});

const signInSchema = z.discriminatedUnion('by', [
  z.object({ by: z.literal('username'), username: text, password: text }),
  z.object({ by: z.literal('email'), email, password: text }),
  z.object({ by: z.literal('apiKey'), key: z.string().refine(isApiKey) }),
]);
export type SignIn = z.infer<typeof signInSchema>;

const MAX_AVATAR_LENGTH = 100_000;

export const accountCalls = {
  /** Returns the profile's id. */
  'profiles.save': takes(
    connection.extend({ id: profileId.nullable(), name: z.string().trim().min(1).max(100) }),
  ).returns<string>(),
  'profiles.delete': takes(z.object({ profileId })).returns(),
  'profiles.pickCaFile': takes(z.null()).returns<PickedFile | null>(),
  /** Returns the base URL that works, with or without `/api`. */
  'profiles.test': takes(connection).returns<string>(),

  'session.signIn': takes(z.object({ profileId, signIn: signInSchema })).returns(),
  'session.resume': takes(z.object({ profileId })).returns(),
  'session.refresh': takes(z.null()).returns(),
  'session.signOut': takes(z.null()).returns(),

  /** Starts the lab and signs in as its owner. */
  'lab.enter': takes(z.null()).returns(),
  'lab.start': takes(z.null()).returns(),
  'lab.stop': takes(z.null()).returns(),
  /** Whoever runs this app owns the lab inside it. */
  'lab.outbox': takes(z.null()).returns<OutboxMail[]>(),

  'account.sendCode': takes(
    z.object({ profileId, email, purpose: z.enum(['register', 'retrieve']) }),
  ).returns(),
  'account.register': takes(
    z.object({ profileId, username: text, email, code: text, password: newPassword }),
  ).returns(),
  'account.resetPassword': takes(
    z.object({ profileId, email, code: text, password: newPassword }),
  ).returns(),
  'account.profile': takes(z.null()).returns<UserProfile>(),
  'account.updateProfile': takes(
    z
      .object({
        name: text,
        email: text,
        phone: text,
        department: text,
        description: text,
        avatar: z.string().max(MAX_AVATAR_LENGTH),
      })
      .partial(),
  ).returns(),
};
