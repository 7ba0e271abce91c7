import type { ComponentChildren } from "preact";
import type { Page } from "../api/types";
import type { Loaded } from "../api/useApi";
import type { Route } from "../route";
import { Answer, Empty } from "./Notices";
import { Pager } from "./Pager";
import { type Column, Table } from "./Table";

interface Props<Row> {
  of: Loaded<Page<Row>>;
  route: Route;
  label: string;
  columns: Column<Row>[];
  keyOf(row: Row): string;
  /** What to say in place of a table without rows. */
  empty: ComponentChildren;
}

export function PagedTable<Row>({ of, route, empty, ...table }: Props<Row>) {
  return (
    <Answer of={of}>
      {(page) => (
        <>
          {page.total > 0 ? (
            <Table {...table} rows={page.items} />
          ) : (
            empty && <Empty>{empty}</Empty>
          )}
          <Pager route={route} page={page} />
        </>
      )}
    </Answer>
  );
}
