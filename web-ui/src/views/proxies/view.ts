import { count } from "../../format";
import type { View } from "../../view";

export const view: View = {
  path: "proxies",
  title: () => "Proxies",
  nav: {
    label: "Proxies",
    order: 20,
    badge: ({ proxies }) => ({ text: count(proxies), tone: "plain" }),
  },
  load: async () => (await import("./ProxiesView")).ProxiesView,
};
