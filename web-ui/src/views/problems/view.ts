import { count } from "../../format";
import type { View } from "../../view";

export const view: View = {
  path: "",
  title: () => "Problems",
  nav: {
    label: "Problems",
    order: 10,
    badge({ problems }) {
      const total = Object.values(problems).reduce((sum, each) => sum + each, 0);
      return total > 0 ? { text: count(total), tone: problems.error ? "bad" : "plain" } : null;
    },
  },
  load: async () => (await import("./ProblemsView")).ProblemsView,
};
