// Builds the app into the Python package. That folder may be being served, or built into by someone
// else: so every file arrives by an atomic rename, and index.html only after all that it names.
import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { describeBuild } from "./precache.js";

const root = path.resolve(import.meta.dirname, "..");
const served = path.resolve(root, "../src/crewroom/server/static");
const COMPRESSIBLE = /\.(js|css|svg)$/;
// A tab that was opened before this build can still load the rest of its own.
const KEEP_REPLACED_MS = 60 * 60 * 1000;

async function filesIn(folder) {
  const entries = await fs.readdir(folder, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)));
}

async function place(name, bytes) {
  const target = path.join(served, name);
  const partial = `${target}.${process.pid}.partial`;
  await fs.mkdir(path.dirname(target), { recursive: true });
  await fs.writeFile(partial, bytes);
  await fs.rename(partial, target);
}

async function removeReplaced() {
  for (const name of await filesIn(served)) {
    const file = path.join(served, name);
    const stat = await fs.stat(file).catch(() => null);
    if (stat && Date.now() - stat.mtimeMs > KEEP_REPLACED_MS) await fs.rm(file, { force: true });
  }
}

const staging = await fs.mkdtemp(path.join(os.tmpdir(), "crewroom-web-"));
try {
  const app = await build({ root, logLevel: "warn", build: { outDir: staging, emptyOutDir: true } });
  const described = await describeBuild(app.output, staging, await filesIn(staging));
  // One file with a fixed name, at the root: a service worker's address sets its scope.
  const lib = {
    entry: "worker/index.ts",
    formats: ["iife"],
    name: "worker",
    fileName: () => "service-worker.js",
  };
  await build({
    root,
    configFile: false,
    define: { BUILD: JSON.stringify(described) },
    logLevel: "warn",
    build: { outDir: staging, emptyOutDir: false, lib },
  });
  const last = ["index.html", "service-worker.js"];
  const names = (await filesIn(staging)).filter((name) => !last.includes(name));
  for (const name of [...names, ...last]) {
    const bytes = await fs.readFile(path.join(staging, name));
    if (COMPRESSIBLE.test(name)) await place(`${name}.gz`, gzipSync(bytes, { level: 9 }));
    await place(name, bytes);
  }
  await removeReplaced();
} finally {
  await fs.rm(staging, { recursive: true, force: true });
}
