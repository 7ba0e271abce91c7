import { count } from "../../format";
import type { View } from "../../view";

export const view: View = {
  path: "alerts",
  title: () => "Alerts",
  nav: {
    label: "Alerts",
    order: 60,
    badge({ alertsFiring, receiversFailing }) {
      if (receiversFailing > 0) return { text: "unsent", tone: "bad" };
      return alertsFiring > 0 ? { text: count(alertsFiring), tone: "bad" } : null;
    },
  },
  load: async () => (await import("./AlertsView")).AlertsView,
};
