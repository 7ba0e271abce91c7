import type { ComponentType } from "preact";
import type { Summary } from "./api/types";
import type { Tone } from "./components/Status";
import type { Route } from "./route";

export interface ViewProps {
  route: Route;
  summary: Summary;
}

/** What `views/NAME/view.ts` exports as `view`. Nothing else needs to know of a view. */
export interface View {
  /** Such as `proxies/:id`, where `:id` stands for any one segment of `route.path`. */
  path: string;
  /** For the browser's tab and history. */
  title(route: Route): string;
  nav?: {
    label: string;
    /** Tabs are sorted by this. */
    order: number;
    badge?(summary: Summary): { text: string; tone: Tone } | null;
  };
  /** With `import()`, the view's code, styles and libraries are fetched when it is first opened. */
  load(): Promise<ComponentType<ViewProps>>;
}
