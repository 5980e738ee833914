import type { JSX } from 'react';
import { useRouteError } from 'react-router-dom';
import { Failed } from '../ui/states';

export function CrashScreen(): JSX.Element {
  return <Failed error={useRouteError()} retry={() => window.location.reload()} />;
}
