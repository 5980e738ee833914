import { useEffect } from 'react';
import { useLocation, useNavigate } from 'react-router-dom';

/**
 * Replaces the address with `to`. The router's `Navigate` does so only once, and leaves the page
 * blank when a second click comes back to it before the next screen is drawn.
 */
export function Redirect({ to }: { to: string }): null {
  const navigate = useNavigate();
  const location = useLocation();
  useEffect(() => void navigate(to, { replace: true }), [navigate, location, to]);
  return null;
}
