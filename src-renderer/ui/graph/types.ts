export interface GraphNode {
  id: string;
  /** Plain text; `\n` starts a line. It must also say whatever the looks below mean. */
  label: string;
  color: string;
  /** Draws a heavy red border. */
  alarming?: boolean;
  dashed?: boolean;
}

export interface GraphEdge {
  from: string;
  to: string;
  label?: string;
  /** In pixels. */
  width?: number;
  alarming?: boolean;
}

export interface GraphProps {
  /** What the graph shows, for those who cannot see it. */
  label: string;
  /** Memoise `nodes` and `edges`. Keep to a few hundred: the layout blocks the window. */
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** A tree keeps its siblings in order. A network leaves room for the labels of its edges. */
  shape: 'tree' | 'network';
  /** The room around the graph, and the least length of an edge, in pixels. */
  margin: number;
  edgeLength: number;
  selected: string | null;
  /** Null for a click on the background. */
  onSelect: (id: string | null) => void;
}
