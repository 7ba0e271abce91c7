import type { AlertState, Severity, State, Sync, Verdict } from "../api/types";

export type Tone = "good" | "bad" | "warn" | "busy" | "unknown" | "plain";
export type Word =
  | Verdict
  | Sync
  | State
  | Severity
  | AlertState
  | "pass"
  | "fail"
  | "active"
  | "scheduled"
  | "ended";

const CIRCLE = "M8 1.5a6.5 6.5 0 1 0 0 13a6.5 6.5 0 1 0 0-13";
const OCTAGON = "M5.3 1.5h5.4l3.8 3.8v5.4l-3.8 3.8H5.3l-3.8-3.8V5.3z";
const DIAMOND = "M8 .8l7.2 7.2L8 15.2L.8 8z";
const SQUARE = "M2 2h12v12H2z";
const CHECKED = `${CIRCLE}M5.2 8.2l2 2l3.6-4.2`;
const CROSSED = `${OCTAGON}M5.8 5.8l4.4 4.4m0-4.4l-4.4 4.4`;
const CLOCK = `${CIRCLE}M8 4.5V8l2.3 1.5`;
const BELL = "M2.5 12l1.5-2V6a4 4 0 0 1 8 0v4l1.5 2zM6.8 14.3h2.4";
const MUTED = `${BELL}M2 2l12 12`;
const QUESTION = "M6.3 6.5a1.7 1.6 0 1 1 2.5 1.4q-.8.4-.8 1M8 11.2v.1";

// Words that can meet in one column differ in shape, so that they read without colour.
// An ACK is plain, not green: it proves nothing about health.
const LOOKS: Record<Word, [Tone, path: string]> = {
  ok: ["good", CHECKED],
  effective: ["good", CHECKED],
  pass: ["good", CHECKED],
  fail: ["bad", CROSSED],
  failing: ["bad", CROSSED],
  failed: ["bad", CROSSED],
  error: ["bad", CROSSED],
  rejected: ["bad", `${CIRCLE}M3.5 3.5l9 9`],
  missing: ["bad", "M2 5V2h3m6 0h3v3m0 6v3h-3m-6 0H2v-3m4-3h4"],
  stale: ["bad", `${SQUARE}M5 6.5h6m-6 3h6M9.3 4.5l-2.6 7`],
  warning: ["warn", "M8 1.8l6.7 12H1.3zM8 6.5v3m0 2.2v.1"],
  converging: ["busy", CLOCK],
  pending: ["busy", CLOCK],
  unknown: ["unknown", DIAMOND + QUESTION],
  unverified: ["unknown", `${CIRCLE}M5 8v.1M8 8v.1M11 8v.1`],
  info: ["plain", `${CIRCLE}M8 7.5V11m0-6v.1`],
  firing: ["bad", BELL],
  silenced: ["plain", MUTED],
  held: ["warn", `${CIRCLE}M6.5 5.5v5m3-5v5`],
  resolving: ["busy", "M2 4l4.5 4.5l2.5-2l5 5.5m0-4v4h-4"],
  active: ["warn", MUTED],
  scheduled: ["busy", CLOCK],
  ended: ["plain", SQUARE],
  acked: ["plain", "M3 8.5l3.3 3.3L13 4.5"],
  nacked: ["warn", "M4 4l8 8m0-8l-8 8"],
  disconnected: ["warn", "M1 8h4.5m0-3v6m5-6v6m0-3H15"],
};

function look(word: Word) {
  // A newer server may know more words than this page.
  return LOOKS[word] ?? LOOKS.unknown;
}

export function toneOf(word: Word): Tone {
  return look(word)[0];
}

export function Icon({ word }: { word: Word }) {
  const [tone, path] = look(word);
  return (
    <svg class={`icon ${tone}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={path} />
    </svg>
  );
}

export function Status({ word }: { word: Word }) {
  return (
    <span class={`status ${toneOf(word)}`}>
      <Icon word={word} />
      {word}
    </span>
  );
}
