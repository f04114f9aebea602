import { isDeepStrictEqual } from "node:util";
import { type Fields, parseInput, valueAt } from "openclaw/plugin-sdk/plugin-kit";
import * as v from "valibot";
import type { Context } from "../run/context.ts";
import { runArgv } from "../run/programs.ts";
import type { Command } from "./command.ts";
import { jsonPrintedBy } from "./programs.ts";
import { swap } from "./state.ts";

const MONITOR = "github.pr.monitor";
const NOTIFY = "github.pr.monitor.notify";
const WATCHED = "number title url state isDraft mergeable reviewDecision updatedAt baseRefName headRefName".split(" ");
const HEADLINE = ["number", "title", "url", "state", "updatedAt"];

const monitorArguments = v.strictObject({
  repo: v.string(),
  pr: v.pipe(v.union([v.number(), v.string()]), v.transform(Number), v.integer(), v.minValue(1)),
  key: v.optional(v.string()),
  changesOnly: v.optional(v.boolean()),
  summaryOnly: v.optional(v.boolean()),
});

function summarize(before: unknown, after: Fields): { changedFields: string[]; changes: Fields } {
  const changedFields = WATCHED.filter(
    (field) => !before || !isDeepStrictEqual(valueAt(before, [field]), after[field]),
  );
  const changes = changedFields.map((field) => [field, { from: valueAt(before, [field]) ?? null, to: after[field] }]);
  return { changedFields, changes: Object.fromEntries(changes) };
}

async function watchPullRequest(kind: string, given: unknown, context: Context): Promise<Fields> {
  const {
    repo,
    pr: prNumber,
    key = `github.pr:${repo}#${prNumber}`,
    ...shown
  } = parseInput(monitorArguments, given, "--args-json");
  const argv = ["gh", "pr", "view", String(prNumber), "--repo", repo, "--json", [...WATCHED, "author"].join(",")];
  const snapshot = jsonPrintedBy("gh", await runArgv(argv, "", context)) as Fields;
  const { changed, before } = await swap(key, snapshot, context);
  const summary = summarize(before, snapshot);
  const pr = Object.fromEntries(HEADLINE.map((field) => [field, snapshot[field]]));
  if (kind === NOTIFY) {
    const fields = summary.changedFields.length > 0 ? ` (${summary.changedFields.join(", ")})` : "";
    const message = `PR updated: ${repo}#${prNumber}: ${pr.title}${fields}. ${pr.url}`;
    return changed ? { kind, changed, repo, prNumber, message, pr, summary } : { kind, suppressed: true };
  }
  const subject = { kind, repo, prNumber, key, changed };
  if (shown.changesOnly && !changed) return { ...subject, suppressed: true };
  return { ...subject, summary, ...(shown.summaryOnly ? { pr } : { prSnapshot: snapshot }) };
}

/** The two named workflows that Lobster ships, which watch a pull request through GitHub's `gh`. */
export const GITHUB_COMMANDS: Record<string, Command> = {
  "workflows.run": {
    options: ["name", "args-json"],
    required: ["name", "args-json"],
    choices: { name: [MONITOR, NOTIFY] },
    programs: () => [["gh", "pr", "view"]],
    run: async (_, args, context) => [
      await watchPullRequest(args.text("name") ?? MONITOR, args.object("args-json"), context),
    ],
  },
};
