import { Button, Menu, MenuDivider, MenuItem, PopoverNext } from '@blueprintjs/core';
import { useEffect, useState, type JSX } from 'react';
import { useTranslation } from 'react-i18next';
import { useLocation, useNavigate } from 'react-router-dom';
import { useAppState } from '../../ui/appState';
import { run } from '../../ui/commands';
import { PATHS } from '../../ui/links';
import { useRoleName } from '../../ui/useRoleName';
import { ACCOUNT_NAVIGATION, isAllowed } from '../navigation';

/** Waits until Home is drawn, so that the next user is not sent to the last one's screen. */
function useSignOut(): () => void {
  const navigate = useNavigate();
  const isHome = useLocation().pathname === PATHS.home;
  const [isAsked, setAsked] = useState(false);
  useEffect(() => {
    if (!isAsked || !isHome) return;
    setAsked(false);
    run('session.signOut', null);
  }, [isAsked, isHome]);
  return () => {
    setAsked(true);
    void navigate(PATHS.home);
  };
}

export function AccountMenu(): JSX.Element {
  const { t } = useTranslation('app');
  const roleName = useRoleName();
  const navigate = useNavigate();
  const signOut = useSignOut();
  const state = useAppState();
  const { session } = state;
  if (!session) {
    return (
      <Button
        variant="minimal"
        icon="log-in"
        text={t('screens.login')}
        onClick={() => void navigate(PATHS.login)}
      />
    );
  }

  const role = roleName(session.roles[0] ?? 'user');
  return (
    <PopoverNext
      placement="bottom-end"
      content={
        <Menu aria-label={t('account')}>
          {ACCOUNT_NAVIGATION.filter(({ permission }) => isAllowed(permission, state)).map(
            ({ screen }) => (
              <MenuItem
                key={screen}
                icon={screen === 'userCenter' ? 'id-number' : 'people'}
                text={t(`screens.${screen}`)}
                onClick={() => void navigate(PATHS[screen])}
              />
            ),
          )}
          <MenuDivider />
          <MenuItem icon="log-out" text={t('logout')} onClick={signOut} />
        </Menu>
      }
    >
      <Button
        variant="minimal"
        icon="user"
        endIcon="caret-down"
        ellipsizeText
        className="account-button"
      >
        <span className="visually-hidden">{t('account')}: </span>
        {session.userName} <span className="muted">{role}</span>
      </Button>
    </PopoverNext>
  );
}
