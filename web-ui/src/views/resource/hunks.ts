import { diffArrays } from "diff";

const CONTEXT = 3;
const TIMEOUT_MILLIS = 200;

export interface Line {
  sign: " " | "-" | "+";
  text: string;
  /** Its place in the diff. */
  index: number;
}

export interface Hunk {
  folded: boolean;
  lines: Line[];
}

/** The lines of both sides, with long unchanged stretches folded. */
export function hunksOf(base: string[], live: string[]): Hunk[] {
  // Out of time, all of one side against all of the other is still true.
  const parts = diffArrays(base, live, { timeout: TIMEOUT_MILLIS }) ?? [
    { value: base, added: false, removed: true },
    { value: live, added: true, removed: false },
  ];
  let index = 0;
  return parts
    .flatMap(({ value, added, removed }, position): Hunk[] => {
      const sign = added ? "+" : removed ? "-" : " ";
      const lines = value.map((text): Line => ({ sign, text, index: index++ }));
      const head = position === 0 ? 0 : CONTEXT;
      const end = lines.length - (position === parts.length - 1 ? 0 : CONTEXT);
      if (sign !== " " || end - head <= CONTEXT) return [{ folded: false, lines }];
      return [
        { folded: false, lines: lines.slice(0, head) },
        { folded: true, lines: lines.slice(head, end) },
        { folded: false, lines: lines.slice(end) },
      ];
    })
    .filter(({ lines }) => lines.length > 0);
}
