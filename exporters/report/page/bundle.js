// Makes bundled.html: the page with its style, its code and its libraries' licences, and no data yet.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

/** @param {string} path */
const read = (path) => readFileSync(path, "utf8");

/** @param {string} entry */
const bundle = (entry) =>
  buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    write: false,
  })
    .outputFiles.map((file) => file.text)
    .join("");

/** @type {Record<string, {version: string, dev?: boolean}>} */
const packages = JSON.parse(read("package-lock.json")).packages;
const licences = Object.entries(packages)
  .filter(([path, { dev }]) => path && !dev && !path.includes("esbuild"))
  .map(
    ([path, { version }]) => `${path.replace("node_modules/", "")} ${version}\n\n${read(`${path}/LICENSE`)}`,
  )
  .join("\n\n");

const script = bundle("src/main.ts");
/** @type {Record<string, string>} */
const parts = {
  script: `<script type="module">${script}</script>`,
  hash: createHash("sha256").update(script).digest("base64"),
  style: `<style>${bundle("src/page.css")}</style>`,
  licences: licences.replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
};
writeFileSync(
  "bundled.html",
  read("src/page.html").replace(/{{(\w+)}}/g, (whole, name) => parts[name] ?? whole),
);
