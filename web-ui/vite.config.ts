import { defineConfig } from "vite";

export default defineConfig({
  // Relative URLs, so that the page works behind any path prefix.
  base: "./",
  build: {
    outDir: "target/classes/dev/afterack/webui",
    // A data: URL would break `default-src 'self'`.
    assetsInlineLimit: 0,
    modulePreload: false,
  },
  server: { proxy: { "/api": process.env.AFTERACK_URL ?? "http://127.0.0.1:9480" } },
});
