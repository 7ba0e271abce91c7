import { count } from "../../format";
import type { View } from "../../view";

export const view: View = {
  path: "sources",
  title: () => "Sources",
  nav: {
    label: "Sources",
    order: 90,
    badge: ({ sourcesFailing }) =>
      sourcesFailing > 0 ? { text: count(sourcesFailing), tone: "bad" } : null,
  },
  load: async () => (await import("./SourcesView")).SourcesView,
};
