import type { View } from "../../view";

export const view: View = {
  path: "certificates",
  title: () => "Certificates",
  nav: { label: "Certificates", order: 40 },
  load: async () => (await import("./CertificatesView")).CertificatesView,
};
