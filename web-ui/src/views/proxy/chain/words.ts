import { count, plural } from "../../../format";
import type { Chain, ChainNode, Fold, Link } from "./types";

const NOUNS: Record<string, string> = {
  filters: "filter chain",
  wasm: "Wasm plugin",
  route: "route table",
  endpoints: "endpoint set",
  "scoped-route": "route scope",
  "virtual-host": "virtual host",
  runtime: "runtime layer",
};
const VERBS: Record<Link["use"], string> = {
  needs: "uses",
  calls: "calls",
  awaits: "waits for",
  optional: "may use",
};

export function noun(kind: string): string {
  return NOUNS[kind] ?? kind;
}

/** A filter chain or a Wasm plugin, which has no state of its own. */
export function isPart(node: ChainNode): boolean {
  return node.kind !== node.resource.type;
}

/** Something refers to it, and the proxy does not have it. */
export function isAbsent(node: ChainNode): boolean {
  return node.state === "missing" || (node.state === null && !isPart(node));
}

/** The one word on a node. A resource can be in effect and still be at fault. */
export function standing(node: ChainNode) {
  const { state, fault } = node;
  return fault && (state === null || state === "effective") ? fault : state;
}

export function foldTitle(fold: Fold): string {
  return plural(fold.count, `more ${noun(fold.kind)}`);
}

export function foldFaults(fold: Fold): string {
  return fold.faults === 0 ? "no known fault" : `${count(fold.faults)} at fault`;
}

export function describe(node: ChainNode): string {
  const word = standing(node) ?? (isAbsent(node) ? "absent" : null);
  return [`${noun(node.kind)} ${node.name}`, word, node.code, node.detail]
    .filter(Boolean)
    .join(", ");
}

/** Each link as a sentence. */
export function narrator({ nodes, folds }: Chain): (link: Link) => string {
  const names = new Map([
    ...nodes.map((node) => [node.id, `${noun(node.kind)} ${node.name}`] as const),
    ...folds.map((fold) => [fold.id, `some of ${foldTitle(fold)}`] as const),
  ]);
  return ({ from, to, use, fault }) => {
    const prefix = fault === "error" ? "Broken: " : fault === "warning" ? "Warning: " : "";
    return `${prefix}${names.get(from)} ${VERBS[use]} ${names.get(to)}`;
  };
}

/** The start and the end, since generated names differ at either. */
export function shorten(text: string, room: number): string {
  const letters = [...text];
  if (letters.length <= room) return text;
  const tail = Math.floor((room - 1) / 2);
  return `${letters.slice(0, room - 1 - tail).join("")}…${letters.slice(-tail).join("")}`;
}

/** One line, or two that break after a separator where that costs no letters. */
export function nameLines(name: string, room: number): string[] {
  if ([...name].length <= room) return [name];
  // Every Kubernetes service ends alike.
  const letters = [...name.replace(/\.svc\.cluster\.local(?=$|:)/, "…")];
  if (letters.length <= room) return [letters.join("")];
  const after = (separators: string) => {
    for (let at = room; at > 0 && letters.length - at <= room; at--) {
      if (separators.includes(letters[at - 1] ?? "")) return at;
    }
    return null;
  };
  const at = after("|/") ?? after("._-~: ") ?? room;
  return [letters.slice(0, at).join(""), shorten(letters.slice(at).join(""), room)];
}
