import cytoscape, { type Core, type EdgeSingular, type NodeSingular } from 'cytoscape';
import dagre from 'cytoscape-dagre';
import type { GraphProps } from './types';

cytoscape.use(dagre);

const NODE_GAP = 14;
/** Room for a label of two lines. */
const EDGE_GAP = 40;

export function layOut(cy: Core, shape: GraphProps['shape'], edgeLength: number): void {
  const options: dagre.DagreLayoutOptions = {
    name: 'dagre',
    rankDir: 'LR',
    rankSep: edgeLength,
    nodeSep: NODE_GAP,
    edgeSep: EDGE_GAP,
    useDagreEdgeControlPoints: shape === 'network',
    fit: false,
  };
  cy.layout(options).run();
  if (shape === 'network') {
    cy.edges(':simple').forEach(followRoute);
  } else {
    cy.edges().addClass('branch');
    stackInOrder(cy);
  }
}

/** Dagre's route passes between the nodes, and bends where the label has room. */
function followRoute(edge: EdgeSingular): void {
  edge.style({
    'curve-style': 'round-segments',
    'segment-radii': [40],
    'segment-weights': edge.scratch('controlPointWeights') as number[],
    'segment-distances': edge.scratch('controlPointDistances') as number[],
  });
}

/** Dagre shuffles siblings. Here they keep their order, and a first child is level with its parent. */
function stackInOrder(cy: Core): void {
  const waiting = cy.nodes().roots().toArray().reverse();
  let row: NodeSingular[] = [];
  let top = 0;
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    const children = node.outgoers().nodes().toArray();
    row.push(node);
    waiting.push(...children.reverse());
    if (children.length > 0) continue;
    const height = Math.max(...row.map((member) => member.outerHeight()));
    for (const member of row) member.position('y', top + height / 2);
    top += height + NODE_GAP;
    row = [];
  }
}
