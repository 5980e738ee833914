import type { ServiceEdge, ServiceNode } from '@contract/evidence/evidence';
import { edgesOf } from '@contract/evidence/neighbours';
import cytoscape, { type EdgeSingular } from 'cytoscape';
import dagre from 'cytoscape-dagre';

cytoscape.use(dagre);

export const NODE_HEIGHT = 38;
const MAX_NODES = 16;
const MAX_NAME_LENGTH = 30;
const CHARACTER_WIDTH = 7;
const MIN_WIDTH = 96;
const PADDING = 6;

interface Point {
  x: number;
  y: number;
}

export interface MapLayout {
  box: { x: number; y: number; width: number; height: number };
  /** By their centres. */
  nodes: (Point & { node: ServiceNode; name: string; width: number })[];
  edges: { edge: ServiceEdge; path: string }[];
}

/** A small system whole. Of a larger one, the cause with its callers and callees, and what changed. */
function relevantNodes(nodes: ServiceNode[], edges: ServiceEdge[]): ServiceNode[] {
  const ends = (some: ServiceEdge[]): string[] =>
    some.flatMap(({ caller, callee }) => [caller, callee]);
  const around = (services: string[]): string[] =>
    services.flatMap((service) => [service, ...ends(edgesOf(service, edges))]);
  const named = (keep: (node: ServiceNode) => boolean): string[] =>
    nodes.filter(keep).map(({ service }) => service);
  const cause = named(({ role }) => role === 'cause');
  const changed = named(({ role, change }) => role !== 'normal' || change !== 'none');
  const connected = new Set(ends(edges));
  const isWhole = connected.size <= MAX_NODES;
  const wanted = new Set([
    ...around(cause),
    ...changed.filter((service) => isWhole || connected.has(service)),
    ...(isWhole || cause.length === 0 ? [...around(changed), ...connected] : []),
  ]);
  const drawn = new Set([...wanted].slice(0, MAX_NODES));
  return nodes.filter(({ service }) => drawn.has(service));
}

/** From the side of one node to the side of the next, by dagre's way around those between. */
function pathOf(edge: EdgeSingular): string {
  const [from, to] = [edge.source().position(), edge.target().position()];
  const side = Math.sign(to.x - from.x);
  const start = { x: from.x + (side * edge.source().width()) / 2, y: from.y };
  const end = { x: to.x - (side * edge.target().width()) / 2, y: to.y };
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const weights = (edge.scratch('controlPointWeights') ?? []) as number[];
  const distances = (edge.scratch('controlPointDistances') ?? []) as number[];
  // A single bend lies between neighbouring ranks, where nothing is in the way.
  const bends = (weights.length > 1 ? weights : []).map((weight, index) => {
    const off = (distances[index] ?? 0) / length;
    return {
      x: start.x + weight * (end.x - start.x) - off * (to.y - from.y),
      y: from.y + weight * (to.y - from.y) + off * (to.x - from.x),
    };
  });
  const at = (x: number, y: number): string => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const points = [start, ...bends, end];
  return points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      if (!last) return `M${at(x, y)}`;
      return `C${at((last.x + x) / 2, last.y)} ${at((last.x + x) / 2, y)} ${at(x, y)}`;
    })
    .join('');
}

export function layOutMap(allNodes: ServiceNode[], allEdges: ServiceEdge[]): MapLayout {
  const nodes = relevantNodes(allNodes, allEdges).map((node, index) => {
    const { service } = node;
    const name =
      service.length > MAX_NAME_LENGTH ? `${service.slice(0, MAX_NAME_LENGTH - 1)}…` : service;
    const width = Math.max(MIN_WIDTH, 16 + CHARACTER_WIDTH * name.length);
    return { id: `n${index}`, node, name, width };
  });
  const ids = new Map(nodes.map(({ id, node }) => [node.service, id]));
  const edges = allEdges.flatMap((edge, index) => {
    const [source, target] = [ids.get(edge.caller), ids.get(edge.callee)];
    return source && target && source !== target ? { id: `e${index}`, source, target, edge } : [];
  });
  const cy = cytoscape({
    headless: true,
    styleEnabled: true,
    style: [{ selector: 'node', style: { width: 'data(width)', height: NODE_HEIGHT } }],
    elements: [...nodes, ...edges].map((data) => ({ data: { ...data } })),
  });
  try {
    const options: dagre.DagreLayoutOptions = {
      name: 'dagre',
      rankDir: 'LR',
      rankSep: nodes.length < MAX_NODES ? 90 : 44,
      nodeSep: 12,
      edgeSep: 16,
      useDagreEdgeControlPoints: true,
      fit: false,
    };
    cy.layout(options).run();
    const { x1, y1, w, h } = cy.nodes().boundingBox();
    // An edge may pass outside the outermost node.
    const rim = PADDING + 16;
    return {
      box: { x: x1 - PADDING, y: y1 - rim, width: w + 2 * PADDING, height: h + 2 * rim },
      nodes: nodes.map(({ id, ...node }) => ({ ...node, ...cy.getElementById(id).position() })),
      edges: edges.map(({ id, edge }) => ({ edge, path: pathOf(cy.getElementById(id)) })),
    };
  } finally {
    cy.destroy();
  }
}
