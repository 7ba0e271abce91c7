import type { Page } from "../api/types";
import { count } from "../format";
import { PAGE_SIZE } from "../paging";
import { filtered, type Route, TRAIL } from "../route";

export function Pager({ route, page }: { route: Route; page: Page<unknown> }) {
  const trail = route.query.getAll(TRAIL);
  const skipped = trail.length * PAGE_SIZE;
  const shown = page.items.length;
  if (shown === 0 && skipped === 0) return null;
  const link = (label: string, cursors: string[]) => (
    <a class="button" href={filtered(route, { [TRAIL]: cursors })}>
      {label}
    </a>
  );
  return (
    <nav class="pager" aria-label="Pages">
      <span>
        {shown === 0 ? "Past the end" : `${count(skipped + 1)}–${count(skipped + shown)}`} of{" "}
        {count(page.total)}
      </span>
      {trail.length > 1 && link("First", [])}
      {trail.length > 0 && link("Previous", trail.slice(0, -1))}
      {page.next && link("Next", [...trail, page.next])}
    </nav>
  );
}
