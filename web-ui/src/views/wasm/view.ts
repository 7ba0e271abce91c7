import type { View } from "../../view";

export const view: View = {
  path: "wasm",
  title: () => "Wasm",
  nav: { label: "Wasm", order: 45 },
  load: async () => (await import("./WasmView")).WasmView,
};
