// npm run bench [-- AREA...]
// Each other file here exports one default async function, which measures an area and calls `report`.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";

const areas = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith(".ts") && !["run.ts", "measure.ts"].includes(file))
  .map((file) => file.slice(0, -".ts".length));
const wanted = process.argv.slice(2);

const unknown = wanted.find((area) => !areas.includes(area));
if (unknown) throw new Error(`There is no benchmark "${unknown}". Choose from: ${areas.join(", ")}.`);

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const area of wanted.length > 0 ? wanted : areas.filter((each) => each !== "soak")) {
  console.log(`\n${area}`);
  await (await import(`./${area}.ts`)).default();
}
process.exit();
