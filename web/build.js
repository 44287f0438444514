// Bundles the page into dist/web. The charts are a chunk of their own, so only the Trust tab loads their library.
import { build } from "esbuild";
import { writeNotices } from "../scripts/notices.js";

const { metafile } = await build({
  entryPoints: { page: "web/main.tsx", styles: "web/styles/index.css", index: "web/index.html", icon: "web/icon.svg" },
  outdir: "dist/web",
  loader: { ".html": "copy", ".svg": "copy" },
  tsconfig: "web/tsconfig.json",
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: ["chrome120", "firefox121", "safari17.2"],
  metafile: true,
  logLevel: "warning",
});

writeNotices(metafile, "dist/web/licences.txt");
