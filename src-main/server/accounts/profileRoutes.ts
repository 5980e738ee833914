import { PERMISSIONS } from '@contract/accounts/capabilities';
import { toIso, type Clock } from '@contract/time';
import { z } from 'zod';
import { BadInput, data, parse, Refusal, type Answer } from '../http/answers';
import type { Call, Route, Caller } from '../http/route';
import { Attempts } from './attempts';
import { emailField, nameField } from './fields';
import type { User, Users } from './users';

const MAX_RENAMES_PER_USER = 10;
const MAX_AVATAR_LENGTH = 256 * 1024;

/** How each kind of picture begins, read as Latin-1. */
const IMAGE_SIGNATURES: Record<string, (head: string) => boolean> = {
  png: (head) => head.startsWith('\x89PNG'),
  jpeg: (head) => head.startsWith('\xff\xd8\xff'),
  webp: (head) => head.startsWith('RIFF') && head.startsWith('WEBP', 8),
};

function isAvatar(text: string): boolean {
  if (text === '') return true;
  const [, kind = '', base64 = ''] =
    /^data:image\/(png|jpeg|webp);base64,([A-Za-z0-9+/]+={0,2})$/.exec(text) ?? [];
  return IMAGE_SIGNATURES[kind]?.(Buffer.from(base64, 'base64').toString('latin1', 0, 12)) ?? false;
}

const changesSchema = z
  .object({
    name: nameField,
    email: z.string().trim(),
    phone: z.string().trim().max(100),
    department: z.string().trim().max(100),
    description: z.string().max(1000),
    avatar: z
      .string()
      .max(MAX_AVATAR_LENGTH)
      .refine(isAvatar, 'must be a PNG, JPEG or WebP picture as a data: URL'),
  })
  .partial();

export function profileRoutes(users: Users, now: Clock): Route[] {
  const renames = new Attempts(MAX_RENAMES_PER_USER, now);

  function userOf({ userId }: Caller): User {
    const user = users.find('id', userId);
    if (!user) throw new Refusal('User matching query does not exist.');
    return user;
  }

  function info(user: User): Answer {
    const { name, email, phone, department, description, avatar } = user;
    return data({
      ...{ name, email, phone, department, description, avatar },
      ownRoles: users.rolesOf(user.id),
      createTime: toIso(user.createdAt),
      lastEditTime: toIso(user.editedAt),
    });
  }

  function modify({ json }: Call, caller: Caller): Answer {
    const user = userOf(caller);
    const changes = parse(changesSchema, json());
    const { name = user.name, email = user.email } = changes;
    if (email !== user.email && !emailField.safeParse(email).success) {
      throw new BadInput('email must be an e-mail address.');
    }
    // A clash shows that an account exists, so nobody may try many.
    if (name !== user.name || email !== user.email) renames.take(String(user.id));
    users.refuseTaken(user.id, { name, email });
    return info(users.edit(user, changes));
  }

  function authority(_call: Call, { permissions }: Caller): Answer {
    const granted = PERMISSIONS.map((name) => [name, permissions.includes(name)] as const);
    return data({ home: true, userCenter: true, ...Object.fromEntries(granted) });
  }

  return [
    {
      method: 'GET',
      path: '/info',
      access: 'signed-in',
      handle: (_call, caller) => info(userOf(caller)),
    },
    { method: 'PUT', path: '/user/modify', access: 'signed-in', handle: modify },
    { method: 'GET', path: '/user/queryauthority', access: 'signed-in', handle: authority },
  ];
}
