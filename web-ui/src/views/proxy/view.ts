import type { View } from "../../view";

export const view: View = {
  path: "proxies/:id",
  title: ({ path }) => path[1] ?? "Proxy",
  load: async () => (await import("./ProxyView")).ProxyView,
};
