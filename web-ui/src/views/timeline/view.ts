import type { View } from "../../view";

export const view: View = {
  path: "timeline",
  title: () => "Timeline",
  nav: { label: "Timeline", order: 50 },
  load: async () => (await import("./TimelineView")).TimelineView,
};
