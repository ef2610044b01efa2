// As much of d3-hierarchy as plan.js uses.
interface TreeLayout {
  (root: unknown): { descendants(): Placed[] };
  nodeSize(size: [number, number]): TreeLayout;
  separation(of: () => number): TreeLayout;
}
declare const d3: { tree(): TreeLayout; hierarchy(root: Box): unknown };
