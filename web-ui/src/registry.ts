import type { Route } from "./route";
import type { View } from "./view";

const VIEWS = Object.values(
  import.meta.glob<View>("./views/*/view.ts", { eager: true, import: "view" }),
);

export const TABS = VIEWS.flatMap(({ path, nav }) => (nav ? [{ section: path, ...nav }] : [])).sort(
  (one, other) => one.order - other.order,
);

export function viewAt(route: Route): View | undefined {
  return VIEWS.find((view) => {
    const pattern = view.path.split("/").filter(Boolean);
    return (
      pattern.length === route.path.length &&
      pattern.every((segment, index) => segment.startsWith(":") || segment === route.path[index])
    );
  });
}
