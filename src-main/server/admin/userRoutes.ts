import { toIso } from '@contract/time';
import { z } from 'zod';
import { emailField, nameField, newPasswordField } from '../accounts/fields';
import { hashPassword } from '../accounts/secrets';
import { OWNER_ID, type User, type Users } from '../accounts/users';
import { BadInput, data, parse, type Answer } from '../http/answers';
import type { Call, Route, Caller } from '../http/route';
import type { Database } from '../store/database';
import { broken } from './rules';

const userForm = z.object({
  id: z.int().nullable().default(null),
  name: nameField,
  email: z.string().trim(),
  phone: z.string().trim().max(100).default(''),
  department: z.string().trim().max(100).default(''),
  description: z.string().max(1000).default(''),
  ownRoles: z.array(z.string()).min(1),
  password: newPasswordField.optional(),
});

export function userRoutes(database: Database, users: Users): Route[] {
  function userBy(column: 'id' | 'name', value: number | string): User {
    const user = users.find(column, value);
    if (!user) throw broken('user-gone');
    return user;
  }

  function list(): Answer {
    const ids = database.all('SELECT id FROM users ORDER BY id') as { id: number }[];
    return data(
      ids.map(({ id }) => {
        const { passwordHash, avatar, createdAt, editedAt, ...shown } = userBy('id', id);
        return {
          ...shown,
          ownRoles: users.rolesOf(id),
          isOwner: id === OWNER_ID,
          createTime: toIso(createdAt),
          lastEditTime: toIso(editedAt),
        };
      }),
    );
  }

  function check({ id, name, email, ownRoles }: z.infer<typeof userForm>, caller: Caller): void {
    // Else an admin could set the owner's password, and take what only the owner may do.
    if (id === OWNER_ID && caller.userId !== OWNER_ID) throw broken('owner-only');
    if (id === OWNER_ID && !ownRoles.includes('admin')) throw broken('last-admin');
    // The owner starts without an address.
    if (id !== OWNER_ID || email !== '') parse(z.object({ email: emailField }), { email });
    if (ownRoles.some((role) => !database.get('SELECT 1 FROM roles WHERE name = ?', role)))
      throw broken('role-gone');
    users.refuseTaken(id, { name, email });
  }

  async function save({ json }: Call, caller: Caller): Promise<Answer> {
    const form = parse(userForm, json());
    const { id, ownRoles, password, ...profile } = form;
    const passwordHash = password === undefined ? null : await hashPassword(password);
    // Checked after the slow hash, so that nothing changes between the check and the write.
    check(form, caller);
    return database.transaction(() => {
      if (id === null) {
        if (passwordHash === null) throw new BadInput('password is missing.');
        users.addGuest(profile.name, profile.email, passwordHash);
      }
      const user = users.edit(
        id === null ? userBy('name', profile.name) : userBy('id', id),
        profile,
      );
      if (id !== null && passwordHash !== null) users.resetPassword(id, passwordHash);
      database.run('DELETE FROM user_roles WHERE user_id = ?', user.id);
      for (const role of new Set(ownRoles))
        database.run('INSERT INTO user_roles VALUES (?, ?)', user.id, role);
      return data(user.id);
    });
  }

  function remove({ json }: Call): Answer {
    const { id } = userBy('id', parse(z.object({ id: z.int() }), json()).id);
    if (id === OWNER_ID) throw broken('last-admin');
    database.run('DELETE FROM users WHERE id = ?', id);
    return data(null);
  }

  const access = 'userManagement';
  return [
    { method: 'GET', path: '/users', access, handle: list },
    { method: 'POST', path: '/users/save', access, handle: save },
    { method: 'POST', path: '/users/delete', access, handle: remove },
  ];
}
