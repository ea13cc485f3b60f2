import { fileURLToPath } from "node:url";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const source = fileURLToPath(new URL("src", import.meta.url));
const server = `http://127.0.0.1:${process.env.CREWROOM_PORT ?? 7420}`;

export default defineConfig({
  plugins: [react(), tailwindcss()],
  resolve: { alias: { "@": source, entities: `${source}/features/markdown/entities.ts` } },
  build: {
    // The content security policy admits fonts from the server, not from data: addresses.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 900,
    reportCompressedSize: false,
  },
  server: {
    proxy: { "/api": { target: server, ws: true }, "^/(service-worker.js|index.html|assets/)": server },
  },
});
