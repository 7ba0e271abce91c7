import type { View } from "../../view";

export const view: View = {
  path: "resources/:type/:name",
  title: ({ path }) => `${path[1]} ${path[2]}`,
  load: async () => (await import("./ResourceView")).ResourceView,
};
