import { useTranslation } from 'react-i18next';

const BUILT_IN_ROLES = ['admin', 'user', 'guest'];

/** The three built-in roles are translated; a role that an admin named keeps its name. */
export function useRoleName(): (role: string) => string {
  const { t } = useTranslation('ui');
  return (role) => (BUILT_IN_ROLES.includes(role) ? t(`roles.${role}`) : role);
}
