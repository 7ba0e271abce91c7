import { Icon, toneOf } from "../../components/Status";

// Each word borrows the shape and colour of the resource state that it is nearest to.
const LOOKS = {
  "not-loaded": "rejected",
  missing: "missing",
  crashed: "failed",
  outdated: "stale",
  unknown: "unknown",
  unverified: "unverified",
  pending: "pending",
  fetching: "pending",
  loaded: "effective",
  expired: "failed",
  "not-yet-valid": "warning",
  expiring: "warning",
} as const;

export type LoadWord = keyof typeof LOOKS;

export function loadTone(word: LoadWord) {
  return toneOf(LOOKS[word]);
}

export function LoadStatus({ word }: { word: LoadWord }) {
  return (
    <span class={`status ${loadTone(word)}`}>
      <Icon word={LOOKS[word]} />
      {word.replaceAll("-", " ")}
    </span>
  );
}
