// Writes docs/sdk-reference.md from the SDK's declarations, or to the file that is named.
import { writeFileSync } from "node:fs";
import { type Declared, type Exports, readSdkIndex } from "../src/plugins/authoring/sdk-index.ts";
import { isDeprecatedPart } from "../src/plugins/loader/host-modules.ts";

const INTRODUCTION = `# SDK reference

\`npm run docs\` writes this page from the source. Each heading is a subpath of \`openclaw/plugin-sdk\`, except that
\`object-sdk\` is imported as \`@openclaw/sdk\`. An editor shows the signatures. What is not listed is absent.
A description stands once, under the narrowest subpath that has the export.`;

const index = await readSdkIndex();
const root: Exports = index.get("index") ?? new Map();
const passesRootOn = (exports: Exports): boolean => [...root.keys()].every((name) => exports.has(name));
const beyondRoot = (exports: Exports): Exports =>
  new Map([...exports].filter(([name, each]) => root.get(name) !== each));
const current = [...index]
  .filter(([part]) => !isDeprecatedPart(part))
  .map(([part, exports]) => [part, passesRootOn(exports) ? beyondRoot(exports) : exports] as const);

const homes = new Map<Declared, string>();
for (const [part, exports] of current.toSorted(([, a], [, b]) => b.size - a.size)) {
  for (const declared of exports.values()) homes.set(declared, part);
}

const sorted = (exports: Exports): [string, Declared][] => [...exports].sort(([a], [b]) => (a < b ? -1 : 1));

function listed(label: string, entries: [string, Declared][]): string[] {
  return entries.length > 0 ? [`${label}: ${entries.map(([name]) => `\`${name}\``).join(", ")}.`] : [];
}

function section(part: string, exports: Exports): string[] {
  if (part === "zod") return ["## `zod`", "All that the zod library exports."];
  const isDescribed = ([, declared]: [string, Declared]): boolean => !!declared.about && homes.get(declared) === part;
  const [described, rest] = [sorted(exports).filter(isDescribed), sorted(exports).filter((each) => !isDescribed(each))];
  const bullets = described.map(([name, { isType, about }]) => `- \`${name}\`${isType ? " (type)" : ""}: ${about}`);
  return [
    `## \`${part}\``,
    ...(passesRootOn(index.get(part) ?? exports) ? ["All that [the root](#deprecated) exports."] : []),
    ...(bullets.length > 0 ? [bullets.join("\n")] : []),
    ...listed(
      "Values",
      rest.filter(([, { isType }]) => !isType),
    ),
    ...listed(
      "Types",
      rest.filter(([, { isType }]) => isType),
    ),
  ];
}

const paragraphs = [
  INTRODUCTION,
  ...current.flatMap(([part, exports]) => section(part, exports)),
  "## Deprecated",
  "The root, `compat` and `openclaw/extension-api` still work. [`plugins migrate`](publishing.md#leaving-deprecated-imports) moves a plugin off them.",
  ...listed("In the root and `compat`", sorted(root)),
  ...listed("In `extension-api`", sorted(index.get("extension-api") ?? new Map())),
];
writeFileSync(process.argv[2] ?? "docs/sdk-reference.md", `${paragraphs.join("\n\n")}\n`);
