// Writes the bundled model list from the pinned Pi's own: one `provider/id<TAB>levels` line a model.
// Run `npm ci` in tests/tools first, then `node scripts/bundle-models.mjs` with Node 22 or later.
import { writeFileSync } from "node:fs";

const pi = new URL("../tests/tools/node_modules/@earendil-works/pi-ai/dist/", import.meta.url);
const { getBuiltinModels, getBuiltinProviders } = await import(new URL("providers/all.js", pi));
const { getSupportedThinkingLevels } = await import(new URL("models.js", pi));

const lines = getBuiltinProviders()
  .flatMap((provider) => getBuiltinModels(provider))
  .map((model) => `${model.provider}/${model.id}\t${getSupportedThinkingLevels(model).join(" ")}\n`)
  .sort();

writeFileSync(new URL("../src-tauri/crates/library/src/catalog/models.tsv", import.meta.url), lines.join(""));
console.log(`Bundled ${lines.length} models.`);
