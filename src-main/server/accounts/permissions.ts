import type { Permission } from '@contract/accounts/capabilities';
import { PERMISSION_DENIED, Refusal } from '../http/answers';
import type { Caller } from '../http/route';

/** For a route that also changes what another permission guards. */
export function requirePermission(caller: Caller, permission: Permission): void {
  if (!caller.permissions.includes(permission)) throw new Refusal(PERMISSION_DENIED);
}
