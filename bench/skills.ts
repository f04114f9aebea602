import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Home, writeFiles } from "../test/support/home.ts";
import { startModel } from "../test/support/mock-model.ts";
import { medianMs, percentile, report, timed } from "./measure.ts";

const RESTARTS = 11;
const INSTRUCTIONS = "Follow the steps in order, and check each result.\n".repeat(100);

/** Half lie in a bundle and half in the workspace, and one in five states a requirement. */
function writeSkills(home: Home, count: number): void {
  for (let at = 0; at < count; at++) {
    const root = at % 2 === 0 ? path.join(home.stateDir, "extensions/pack") : home.workspace;
    const metadata = at % 5 === 0 ? 'metadata: { "openclaw": { "requires": { "bins": ["sh"] } } }\n' : "";
    const text = `---\nname: skill-${at}\ndescription: Does job ${at} when the user asks for it\n${metadata}---\n${INSTRUCTIONS}`;
    writeFiles(root, { [`skills/skill-${at}/SKILL.md`]: text });
  }
}

/** Skills are read at the first turn and not at start, so both are measured. */
export default async function (): Promise<void> {
  const model = await startModel({ record: false });
  const setups = [];
  for (const count of [0, 100, 1000]) {
    const home = await Home.create(model.config);
    writeSkills(home, count);
    setups.push({ count, home, restarts: [] as number[], firstTurns: [] as number[] });
  }
  // In turn, so that a change in the machine's load falls on all sizes alike.
  for (let run = 0; run < RESTARTS; run++) {
    for (const { home, restarts, firstTurns } of setups) {
      await home.stop();
      restarts.push(await timed(() => home.start()));
      firstTurns.push(await timed(() => home.say("hello")));
    }
  }
  for (const { count, home, restarts, firstTurns } of setups) {
    report(`${count} skills: restart`, percentile(restarts, 0.5), "ms");
    report(`${count} skills: first turn`, percentile(firstTurns, 0.5), "ms");
    report(`${count} skills: later turns`, await medianMs(100, () => home.say("hello")), "ms");
    const afterPause: number[] = [];
    for (let run = 0; run < 5; run++) afterPause.push(await sleep(1100).then(() => timed(() => home.say("hello"))));
    report(`${count} skills: a turn that looks for changed skills`, percentile(afterPause, 0.5), "ms");
    await home.dispose();
  }
  model.close();
}
