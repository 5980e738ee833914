import { firstState } from './app/firstState';
import '@blueprintjs/core/lib/css/blueprint.css';
import '@blueprintjs/datetime2/lib/css/blueprint-datetime2.css';
import '@blueprintjs/select/lib/css/blueprint-select.css';
import './ui/theme.css';
import { BlueprintProvider, FocusStyleManager } from '@blueprintjs/core';
import type { AppState } from '@contract/app/appState';
import { unwrap } from '@contract/failure';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { createHashRouter, RouterProvider } from 'react-router-dom';
import { firstPath } from './app/firstPath';
import { startTranslations } from './app/i18n';
import { routes } from './app/routes';
import { followAppState } from './ui/appState';
import { queryClient } from './ui/bridge';
import { stepSpinners } from './ui/stepSpinners';

// The router would wait for main to read the session's storage, for view transitions that we lack.
Reflect.deleteProperty(window, 'sessionStorage');
const router = createHashRouter(routes);

async function start(state: AppState): Promise<void> {
  followAppState(state);
  // The route of `/` would lead there too, but only after a render of its own.
  if (router.state.location.pathname === '/')
    await router.navigate(firstPath(state), { replace: true });
  await startTranslations();
  FocusStyleManager.onlyShowFocusOnTabs();
  stepSpinners();

  createRoot(document.getElementById('root') as HTMLElement).render(
    <QueryClientProvider client={queryClient}>
      <BlueprintProvider>
        <RouterProvider router={router} />
      </BlueprintProvider>
    </QueryClientProvider>,
  );
}

// No `await` here: a stack trace through the script's top level makes V8 parse all of it again.
void firstState.then(unwrap).then(start);
