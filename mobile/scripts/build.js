// Builds the first screen into www/, from where `cap sync` copies it into both apps.
import { copyFile } from "node:fs/promises";
import { build } from "esbuild";

await build({
  entryPoints: ["src/main.ts", "src/style.css", "src/index.html"],
  loader: { ".html": "copy" },
  outdir: "www",
  bundle: true,
  minify: true,
  target: ["chrome100", "safari15"],
});
await copyFile("../web/public/favicon.svg", "www/favicon.svg");
