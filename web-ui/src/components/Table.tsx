import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";

export interface Column<Row> {
  title: string;
  /** How the column takes up room; without it, as little as its contents need. */
  size?: "main" | "wide";
  cell(row: Row): ComponentChildren;
}

interface Props<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  /** Keeps a row's elements, and so focus and selection, across refreshes. */
  keyOf(row: Row): string;
}

export function Table<Row>({ label, columns, rows, keyOf }: Props<Row>) {
  // A browser may drop the focus from a row that a refresh moves.
  const focused = document.activeElement;
  useLayoutEffect(() => {
    if (
      focused instanceof HTMLElement &&
      focused !== document.body &&
      document.activeElement === document.body
    )
      focused.focus({ preventScroll: true });
  });
  return (
    <table class="card" aria-label={label} onKeyDown={walkRows}>
      <thead>
        <tr>
          {columns.map(({ title, size }) => (
            <th key={title} class={size} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {columns.map(({ title, size, cell }) => (
              <td key={title} class={size} data-title={title}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function walkRows(event: KeyboardEvent) {
  if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
  const row = (event.target as Element).closest("tr");
  const neighbour =
    event.key === "ArrowDown" ? row?.nextElementSibling : row?.previousElementSibling;
  const link = neighbour?.querySelector<HTMLElement>("a, button");
  if (!link) return;
  event.preventDefault();
  link.focus();
}
