import type { Fault } from "./types";

const SHAPES: Record<Fault, [outline: string, sign: string]> = {
  error: ["M-3.5-8.5h7l5 5v7l-5 5h-7l-5-5v-7z", "M-3-3l6 6m0-6l-6 6"],
  warning: ["M0-10l10 17h-20z", "M0-3.5v4m0 3.4v.1"],
};

/** Sits on a link that is at fault. */
export function Mark({ fault, x, y }: { fault: Fault; x: number; y: number }) {
  const [outline, sign] = SHAPES[fault];
  return (
    <g class="mark" transform={`translate(${x} ${y})`}>
      <path d={outline} />
      <path class="sign" d={sign} />
    </g>
  );
}
