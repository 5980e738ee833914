import type { JSX } from 'react';
import { Outlet } from 'react-router-dom';
import { LanguageToggle } from './header/LanguageToggle';

/** The frame of the sign-in screens, which have no header. */
export function LoginLayout(): JSX.Element {
  return (
    <main className="entrance">
      <div className="entrance-language">
        <LanguageToggle />
      </div>
      <Outlet />
    </main>
  );
}
