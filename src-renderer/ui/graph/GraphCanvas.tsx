import { Button, ButtonGroup } from '@blueprintjs/core';
import cytoscape, { type Core, type EventObject, type NodeSingular } from 'cytoscape';
import dagre from 'cytoscape-dagre';
import { useEffect, useEffectEvent, useMemo, useState, type JSX, type KeyboardEvent } from 'react';
import CytoscapeComponent from 'react-cytoscapejs';
import { useTranslation } from 'react-i18next';
import { useIsDark } from '../appState';
import { THEME_COLORS } from '../palette';
import { elementId, stylesheetOf, toElements } from './elements';
import type { GraphProps } from './types';
import './graph.css';

cytoscape.use(dagre);

const ZOOM_STEP = 1.3;
const PAN_STEP = 60;
/** A graph opens no smaller than this, so that its text can be read. */
const READABLE_ZOOM = 0.7;
const LARGEST_FIT = 1.15;

function zoomBy(cy: Core, factor: number): void {
  const renderedPosition = { x: cy.width() / 2, y: cy.height() / 2 };
  cy.zoom({ level: cy.zoom() * factor, renderedPosition });
}

/** Shows everything, or else the first node at the left edge at `leastZoom`. */
function fit(cy: Core, margin: number, leastZoom = 0): void {
  cy.fit(undefined, margin);
  const fitted = cy.zoom();
  cy.zoom(Math.min(LARGEST_FIT, Math.max(leastZoom, fitted)));
  cy.center();
  if (fitted >= leastZoom) return;
  const whole = cy.elements().renderedBoundingBox();
  const first = cy.nodes().first().renderedBoundingBox();
  cy.panBy({
    x: Math.max(0, margin - whole.x1),
    y: whole.h > cy.height() ? cy.height() / 2 - (first.y1 + first.y2) / 2 : 0,
  });
}

function reveal(cy: Core, node: NodeSingular): void {
  const { x1, x2, y1, y2 } = node.renderedBoundingBox();
  if (x1 < 0 || y1 < 0 || x2 > cy.width() || y2 > cy.height()) cy.center(node);
}

export function GraphCanvas(props: GraphProps): JSX.Element {
  const { label, nodes, edges, margin, edgeLength, selected, onSelect } = props;
  const { t } = useTranslation('graph');
  const [cy, setCy] = useState<Core | null>(null);
  const colors = THEME_COLORS[useIsDark() ? 'dark' : 'light'];
  const stylesheet = useMemo(() => stylesheetOf(colors), [colors]);
  const elements = useMemo(() => toElements(nodes, edges), [nodes, edges]);

  useEffect(() => {
    if (!cy || cy.destroyed()) return;
    const layout: dagre.DagreLayoutOptions = {
      name: 'dagre',
      rankDir: 'LR',
      rankSep: edgeLength,
      nodeSep: 14,
      fit: false,
    };
    cy.layout(layout).run();
    // The observer also reports the first size.
    const observer = new ResizeObserver(() => {
      cy.resize();
      fit(cy, margin, READABLE_ZOOM);
      cy.nodes('.chosen').forEach((node) => reveal(cy, node));
    });
    const container = cy.container();
    if (container) observer.observe(container);
    return () => observer.disconnect();
  }, [cy, elements, margin, edgeLength]);

  useEffect(() => {
    if (!cy || cy.destroyed()) return;
    cy.nodes().removeClass('chosen');
    if (selected === null) return;
    const chosen = cy.getElementById(elementId(selected)).addClass('chosen');
    chosen.nodes().forEach((node) => reveal(cy, node));
  }, [cy, elements, selected]);

  const onTap = useEffectEvent(({ target }: EventObject) => {
    if (target === cy) onSelect(null);
    else if ((target as NodeSingular).isNode())
      onSelect((target as NodeSingular).data('nodeId') as string);
  });
  useEffect(() => {
    const listener = (event: EventObject): void => onTap(event);
    cy?.on('tap', listener);
    return () => void cy?.off('tap', listener);
  }, [cy]);

  const selectNext = (step: number): void => {
    const next = nodes[nodes.findIndex(({ id }) => id === selected) + step];
    if (next) onSelect(next.id);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!cy || event.ctrlKey || event.metaKey || event.altKey) return;
    const actions: Record<string, (() => unknown) | undefined> = {
      ArrowLeft: () => cy.panBy({ x: PAN_STEP, y: 0 }),
      ArrowRight: () => cy.panBy({ x: -PAN_STEP, y: 0 }),
      ArrowUp: () => cy.panBy({ x: 0, y: PAN_STEP }),
      ArrowDown: () => cy.panBy({ x: 0, y: -PAN_STEP }),
      PageDown: () => selectNext(1),
      PageUp: () => selectNext(-1),
      Escape: () => onSelect(null),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };

  const button = (
    name: string,
    icon: 'zoom-in' | 'zoom-out' | 'zoom-to-fit',
    action: (core: Core) => void,
  ): JSX.Element => (
    <Button icon={icon} aria-label={t(name)} title={t(name)} onClick={() => cy && action(cy)} />
  );
  return (
    <div className="graph grow">
      <div
        className="graph-canvas"
        role="application"
        aria-label={label}
        aria-description={t('keys')}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <CytoscapeComponent
          elements={elements}
          stylesheet={stylesheet}
          cy={setCy}
          minZoom={0.02}
          maxZoom={3}
          autounselectify
          boxSelectionEnabled={false}
          style={{ height: '100%' }}
        />
      </div>
      <span className="graph-keys muted" aria-hidden>
        {t('keys')}
      </span>
      <ButtonGroup className="graph-tools" size="small">
        {button('zoomIn', 'zoom-in', (core) => zoomBy(core, ZOOM_STEP))}
        {button('zoomOut', 'zoom-out', (core) => zoomBy(core, 1 / ZOOM_STEP))}
        {button('fit', 'zoom-to-fit', (core) => fit(core, margin))}
      </ButtonGroup>
    </div>
  );
}
