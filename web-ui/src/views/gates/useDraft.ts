import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { gateHref } from "../../links";
import { TYPING_PAUSE_MILLIS } from "../../useSettled";
import type { Gate } from "./gates";
import { takes } from "./question";

type Values = Record<string, string[]>;

export interface Draft {
  /** As typed, with blanks. */
  values: Values;
  set(name: string, values: string[]): void;
  href: string;
  /** Whether the URL, and so the answer, has yet to catch up with the typing. */
  pending: boolean;
}

/** The form's contents. They go into the URL at each pause, and follow it when a link changes it. */
export function useDraft(gate: Gate, question: URLSearchParams): Draft {
  const linked: Values = {};
  for (const [name, value] of question) {
    if (takes(gate, name, value)) linked[name] = [...(linked[name] ?? []), value];
  }
  const linkedHref = gateHref(gate.name, linked);
  const [typed, setTyped] = useState<Values | null>(null);
  const written = useRef<string | null>(null);
  const timer = useRef<number>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);
  useLayoutEffect(() => {
    if (linkedHref === written.current) return;
    written.current = null;
    clearTimeout(timer.current);
    setTyped(null);
  }, [linkedHref]);

  const values = typed ?? linked;
  const href = gateHref(gate.name, values);
  const set = (name: string, own: string[]) => {
    const next = { ...values, [name]: own };
    setTyped(next);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      written.current = gateHref(gate.name, next);
      location.replace(written.current);
    }, TYPING_PAUSE_MILLIS);
  };
  return { values, set, href, pending: href !== linkedHref };
}
