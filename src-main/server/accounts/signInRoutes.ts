import type { Clock } from '@contract/time';
import { z } from 'zod';
import { data, parse, Refusal, type Answer } from '../http/answers';
import type { Call, Route, Caller } from '../http/route';
import { Attempts } from './attempts';
import type { Credentials } from './credentials';
import { passwordMatches } from './secrets';
import type { Users } from './users';

const MAX_FAILURES_PER_NAME = 5;
const MAX_FAILURES_PER_CLIENT = 30;

const typed = z.string().trim().min(1).max(100);
const password = z.string().min(1).max(100);
const SCHEMAS = {
  name: z
    .object({ username: typed, password })
    .transform((form) => ({ ...form, who: form.username })),
  email: z.object({ email: typed, password }).transform((form) => ({ ...form, who: form.email })),
};

interface SignedIn {
  token: string;
  username: string;
  email: string;
}

export function signInRoutes(users: Users, credentials: Credentials, now: Clock): Route[] {
  // Counted by what was typed, not by account, so that unknown names behave like known ones.
  const byName = new Attempts(MAX_FAILURES_PER_NAME, now);
  const byClient = new Attempts(MAX_FAILURES_PER_CLIENT, now);

  async function signIn(column: 'name' | 'email', { json, address }: Call): Promise<SignedIn> {
    const form = parse<{ who: string; password: string }>(SCHEMAS[column], json());
    const taken = [byClient.take(address), byName.take(form.who.toLowerCase())];
    const hash = users.find(column, form.who)?.passwordHash ?? null;
    const matches = await passwordMatches(form.password, hash);
    // Read again, since the password may have been reset while we were hashing.
    const user = users.find(column, form.who);
    if (!matches || user?.passwordHash !== hash) throw new Refusal('Wrong Password!');
    for (const takeBack of taken) takeBack();
    return { token: await credentials.issueToken(user.id), username: user.name, email: user.email };
  }

  function signOut(_call: Call, { tokenId }: Caller): Answer {
    if (tokenId !== null) credentials.revokeToken(tokenId);
    return data(null);
  }

  return [
    {
      method: 'POST',
      path: '/loginByUsername',
      access: 'public',
      handle: async (call) => data(await signIn('name', call)),
    },
    {
      method: 'POST',
      path: '/loginByEmail',
      access: 'public',
      handle: async (call) => data(await signIn('email', call)),
    },
    {
      method: 'POST',
      path: '/login',
      access: 'public',
      handle: async (call) => data({ token: (await signIn('name', call)).token }),
    },
    { method: 'GET', path: '/logout', access: 'signed-in', handle: signOut },
    { method: 'POST', path: '/display/user/logout', access: 'signed-in', handle: signOut },
  ];
}
