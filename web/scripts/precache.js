// Chooses what the service worker downloads ahead of need.
import { createHash } from "node:crypto";
import fs from "node:fs/promises";
import path from "node:path";

// Past this, a part is a library that one page uses, such as three.js.
const HEAVY_BYTES = 200_000;
const ALWAYS = /^(index\.html|theme\.js|favicon.*\.svg|icon-192\.png)$|-latin-wght-.*\.woff2$/;

/** From Vite's output, and the names of all files in `folder`: what `worker/shell.ts` knows as BUILD. */
export async function describeBuild(output, folder, names) {
  const chunks = new Map(output.filter(({ type }) => type === "chunk").map((each) => [each.fileName, each]));
  const entry = [...chunks.values()].find(({ isEntry }) => isEntry);

  /** A chunk, with all that must load before it can run. */
  function needs(chunk) {
    const found = new Set([chunk]);
    for (const each of found) for (const name of each.imports) found.add(chunks.get(name));
    return [...found];
  }

  const first = needs(entry);
  const isLight = (chunk) => first.includes(chunk) || Buffer.byteLength(chunk.code) < HEAVY_BYTES;
  const wanted = new Set([entry]);
  for (const chunk of wanted) {
    const later = chunk.dynamicImports.map((name) => needs(chunks.get(name)));
    for (const each of [needs(chunk), ...later.filter((all) => all.every(isLight))].flat()) wanted.add(each);
  }

  const code = [...wanted].flatMap(({ fileName, viteMetadata }) => [fileName, ...viteMetadata.importedCss]);
  const files = [...new Set([...code, ...names.filter((name) => ALWAYS.test(name))])].sort();
  const hash = createHash("sha256");
  for (const name of files) hash.update(await fs.readFile(path.join(folder, name)));
  return {
    id: hash.digest("hex").slice(0, 16),
    entry: `/${entry.fileName}`,
    files: files.map((name) => `/${name.replaceAll(path.sep, "/")}`),
  };
}
