import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSettled } from "../useSettled";
import { Matches } from "./Matches";
import "./search.css";

/** The search button, and the dialog that it or the `/` key opens. */
export function QuickSearch() {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    const openOnSlash = (event: KeyboardEvent) => {
      const typing = (event.target as Element).closest?.("input, textarea, select");
      if (event.key !== "/" || typing || event.metaKey || event.ctrlKey) return;
      event.preventDefault();
      setOpen(true);
    };
    addEventListener("keydown", openOnSlash);
    return () => removeEventListener("keydown", openOnSlash);
  }, []);
  return (
    <>
      <button type="button" class="search-open" aria-keyshortcuts="/" onClick={() => setOpen(true)}>
        Find <kbd>/</kbd>
      </button>
      {open && <SearchDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function SearchDialog({ onClose }: { onClose(): void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [text, setText] = useState("");
  const settled = useSettled(text.trim());
  useLayoutEffect(() => dialog.current?.showModal(), []);

  const walk = (event: KeyboardEvent) => {
    const stops = [...(dialog.current?.querySelectorAll<HTMLElement>("input, a") ?? [])];
    const at = stops.indexOf(event.target as HTMLElement);
    if (event.key === "ArrowDown") stops[at + 1]?.focus();
    else if (event.key === "ArrowUp") stops[at - 1]?.focus();
    else if (event.key === "Enter" && at === 0 && settled === text.trim()) stops[1]?.click();
    else return;
    event.preventDefault();
  };
  const closeOnLinkOrBackdrop = ({ target }: MouseEvent) => {
    if (target === dialog.current || (target as Element).closest("a")) dialog.current?.close();
  };
  return (
    <dialog
      class="card search"
      ref={dialog}
      aria-label="Find"
      onClose={onClose}
      onKeyDown={walk}
      onClick={closeOnLinkOrBackdrop}
    >
      <input
        type="text"
        aria-label="Find a proxy, problem or resource"
        placeholder="Find a proxy, problem or resource"
        spellcheck={false}
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      {settled && <Matches text={settled} />}
      <p class="search-keys">
        <kbd>↑</kbd> <kbd>↓</kbd> move <kbd>Enter</kbd> open <kbd>Esc</kbd> close
      </p>
    </dialog>
  );
}
