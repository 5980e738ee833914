import type { JSX } from 'react';
import { Outlet } from 'react-router-dom';
import { LanguageToggle } from './header/LanguageToggle';

/** The frame of the login screens, which have no header. */
export function LoginLayout(): JSX.Element {
  return (
    <main className="login-layout">
      <div className="login-layout-language">
        <LanguageToggle />
      </div>
      <Outlet />
    </main>
  );
}
