import '@blueprintjs/core/lib/css/blueprint.css';
import '@blueprintjs/datetime2/lib/css/blueprint-datetime2.css';
import '@blueprintjs/select/lib/css/blueprint-select.css';
import './ui/theme.css';
import { BlueprintProvider, FocusStyleManager } from '@blueprintjs/core';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { createHashRouter, RouterProvider } from 'react-router-dom';
import { startTranslations } from './app/i18n';
import { routes } from './app/routes';
import { loadAppState } from './ui/appState';
import { queryClient } from './ui/bridge';

await loadAppState();
await startTranslations();
FocusStyleManager.onlyShowFocusOnTabs();

createRoot(document.getElementById('root') as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <BlueprintProvider>
      <RouterProvider router={createHashRouter(routes)} />
    </BlueprintProvider>
  </QueryClientProvider>,
);
