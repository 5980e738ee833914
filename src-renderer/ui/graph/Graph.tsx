import { lazy, Suspense, type JSX } from 'react';
import { Loading } from '../states';
import type { GraphProps } from './types';

const GraphCanvas = lazy(async () => ({ default: (await import('./GraphCanvas')).GraphCanvas }));

/** A directed graph, laid out from left to right. Offer its facts in a table as well. */
export function Graph(props: GraphProps): JSX.Element {
  return (
    <Suspense fallback={<Loading />}>
      <GraphCanvas {...props} />
    </Suspense>
  );
}
