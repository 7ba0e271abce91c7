import dagre from "@dagrejs/dagre";
import type { Chain, Link } from "./types";

export const WIDTH = 200;
export const HEIGHT = 60;
const COLUMN_GAP = 46;
const MARGIN = 6;
const START = "start";

/** The leftmost column of each kind, so that like stands under like. */
const STAGES: Record<string, number> = { listener: 0, filters: 1, cluster: 3, endpoints: 4 };
const MIDDLE_STAGE = 2;

export interface Point {
  x: number;
  y: number;
}

export interface Layout {
  width: number;
  height: number;
  /** The top left corner of each node and fold. */
  corners: Map<string, Point>;
  /** By {@link linkId}. The mark is where the link's last stretch is half way. */
  lines: Map<string, { path: string; mark: Point }>;
}

export function linkId({ from, to }: Link): string {
  return JSON.stringify([from, to]);
}

/** All that a layout depends on. States are not in it, so a change of state moves nothing. */
export function shapeOf({ nodes, folds, links }: Chain): string {
  return JSON.stringify([[...nodes, ...folds].map(({ id }) => id), links.map(linkId)]);
}

export function layOut({ nodes, folds, links }: Chain): Layout {
  const stages = new Map(
    [...nodes, ...folds].map(({ id, kind }) => [id, STAGES[kind] ?? MIDDLE_STAGE]),
  );
  const stage = (id: string) => stages.get(id) ?? 0;
  // A link back to an internal listener would pull that listener out of its column.
  const forward = links.filter((link) => stage(link.to) > 0);
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", nodesep: 12, edgesep: 6, ranksep: COLUMN_GAP });
  graph.setNode(START, { width: 0, height: 0 });
  for (const id of stages.keys()) {
    graph.setNode(id, { width: WIDTH, height: HEIGHT });
    if (!forward.some((link) => link.to === id)) {
      graph.setEdge(START, id, { minlen: stage(id) - Math.min(...stages.values()) + 1 });
    }
  }
  const isFold = (id: string) => folds.some((fold) => fold.id === id);
  for (const { from, to } of forward) {
    // Nearly everything has a link to some fold. Those may bend, so that whole paths run straight.
    const weight = isFold(from) === isFold(to) ? 20 : 1;
    graph.setEdge(from, to, { minlen: Math.max(1, stage(to) - stage(from)), weight });
  }
  dagre.layout(graph);

  const centres = new Map([...stages.keys()].map((id) => [id, graph.node(id) as Point]));
  const columns = [...new Set([...centres.values()].map(({ x }) => x))].sort((a, b) => a - b);
  const bends = (link: Link): Point[] =>
    (graph.edge(link.from, link.to)?.points ?? [])
      .slice(1, -1)
      .filter(({ x }: Point) => columns.includes(x));
  const heights = [...centres.values(), ...links.flatMap(bends)].map(({ y }) => y);
  const top = Math.min(...heights);
  // Columns that hold no node take no room.
  const place = ({ x, y }: Point): Point => ({
    x: MARGIN + columns.indexOf(x) * (WIDTH + COLUMN_GAP),
    y: MARGIN + y - top,
  });
  const corners = new Map([...centres].map(([id, centre]) => [id, place(centre)]));
  const corner = (id: string) => corners.get(id) ?? { x: 0, y: 0 };
  return {
    width: 2 * MARGIN + columns.length * (WIDTH + COLUMN_GAP) - COLUMN_GAP,
    height: 2 * MARGIN + Math.max(...heights) - top + HEIGHT,
    corners,
    lines: new Map(
      links.map((link) => [
        linkId(link),
        line(corner(link.from), [...bends(link).map(place), corner(link.to)]),
      ]),
    ),
  };
}

/** Curves between the columns, and runs straight through those that it passes. */
function line(start: Point, stops: Point[]) {
  const back = stops.some((stop) => stop.x < start.x);
  const [enter, leave] = back ? [WIDTH, 0] : [0, WIDTH];
  let at = { x: start.x + leave, y: start.y + HEIGHT / 2 };
  let path = `M${at.x} ${at.y}`;
  let mark = at;
  for (const stop of stops) {
    const next = { x: stop.x + enter, y: stop.y + HEIGHT / 2 };
    mark = { x: (at.x + next.x) / 2, y: (at.y + next.y) / 2 };
    path += `H${at.x}C${mark.x} ${at.y} ${mark.x} ${next.y} ${next.x} ${next.y}`;
    at = { x: stop.x + leave, y: next.y };
  }
  return { path, mark };
}
