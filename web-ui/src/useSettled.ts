import { useEffect, useState } from "preact/hooks";

export const TYPING_PAUSE_MILLIS = 250;

/** The text as it was at the last pause in typing. */
export function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE_MILLIS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
