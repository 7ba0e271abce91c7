import { useEffect, useRef, useState } from "preact/hooks";

const CONFIRM_MILLIS = 2000;

export function Copy({ what, text, disabled }: { what: string; text: string; disabled: boolean }) {
  const block = useRef<HTMLPreElement>(null);
  const [outcome, setOutcome] = useState<string | null>(null);
  useEffect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => setOutcome(null), CONFIRM_MILLIS);
    return () => clearTimeout(timer);
  }, [outcome]);

  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      // A page on plain http has no clipboard API.
      if (block.current) getSelection()?.selectAllChildren(block.current);
      setOutcome(document.execCommand("copy") ? "Copied" : "Copy it by hand");
    }
  };
  return (
    <div class="gate-copy">
      <pre ref={block}>{text}</pre>
      <button type="button" aria-live="polite" disabled={disabled} onClick={copy}>
        {outcome ?? `Copy ${what}`}
      </button>
    </div>
  );
}
