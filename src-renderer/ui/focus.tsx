import { useEffect, useState, type JSX } from 'react';
import { useLocation } from 'react-router-dom';

const PAGE_START = 'page-start';

const isFocusLost = (): boolean => document.activeElement === document.body;
const focusPageStart = (): void => document.getElementById(PAGE_START)?.focus();

/** Stands just before the page area. After a change of screen, Tab goes on from here. */
export function PageStart(): JSX.Element {
  const { pathname } = useLocation();
  useEffect(() => {
    if (isFocusLost() || document.activeElement?.closest('.shell-header')) focusPageStart();
  }, [pathname]);
  return <span id={PAGE_START} className="visually-hidden" tabIndex={-1} />;
}

/** Gives the focus back when an overlay unmounts. Blueprint does so only after a transition. */
export function useFocusReturn(): void {
  const [opener] = useState(() => document.activeElement);
  useEffect(
    () => () =>
      // By then the overlay has stopped holding the focus in.
      queueMicrotask(() => {
        if (isFocusLost() && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
        if (isFocusLost()) focusPageStart();
      }),
    [opener],
  );
}
