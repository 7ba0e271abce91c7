import type { View } from "../../view";

export const view: View = {
  path: "gates",
  title: () => "Gates",
  nav: { label: "Gates", order: 80 },
  load: async () => (await import("./GatesView")).GatesView,
};
