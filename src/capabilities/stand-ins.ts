import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { resolveUserPath } from "../config/paths.ts";
import { Problem } from "../core/errors.ts";
import { textOf } from "../core/messages.ts";
import { runProgram } from "../core/run-program.ts";
import type { Host } from "../host/host.ts";
import type { Capability, OwnerCall, Understander, UnderstandingRequest } from "./providers.ts";
import type { Choice } from "./settings.ts";

/** What serves a choice that is no plugin's offer: a program of the user's, or a chat model that can see. */
export function standInFor(host: Host, capability: Capability, choice: Choice): Understander | undefined {
  const { command, args = [], provider, model } = choice;
  const isConfigured = async (): Promise<boolean> => true;
  if (command) {
    return { id: path.basename(command), isConfigured, understand: (request) => askProgram(command, args, request) };
  }
  if (capability !== "imageUnderstanding" || !provider || !model) return undefined;
  return { id: provider, isConfigured, understand: (request) => askVisionModel(host, `${provider}/${model}`, request) };
}

export async function askVisionModel(
  host: Host,
  model: string,
  { buffer, contentType, prompt = "", signal }: UnderstandingRequest & OwnerCall,
): Promise<{ text: string; model: string }> {
  const { askModel } = await import("../models/ask.ts");
  const image = { type: "image", data: buffer.toString("base64"), mimeType: contentType } as const;
  const question = {
    role: "user" as const,
    content: [{ type: "text" as const, text: prompt }, image],
    timestamp: Date.now(),
  };
  const answer = await askModel(host, { model, caller: {}, messages: [question], signal });
  return { text: textOf(answer), model: answer.model };
}

/** Runs a program on a copy of the file. Its answer is what it prints, or the text file that it leaves beside it. */
async function askProgram(
  command: string,
  args: string[],
  request: UnderstandingRequest & OwnerCall,
): Promise<{ text: string }> {
  const { extensionOfMime } = await import("../media/mime.ts");
  const dir = await mkdtemp(path.join(tmpdir(), "pulseclaw-media-"));
  try {
    const base = path.join(dir, "media");
    const file = base + (extensionOfMime(request.contentType) ?? "");
    await writeFile(file, request.buffer);
    const { prompt = "", language = "", timeoutMs, signal } = request;
    const values = { MediaPath: file, AttachmentPath: file, MediaDir: dir, OutputDir: dir, OutputBase: base };
    const filling = new Map(Object.entries({ ...values, Prompt: prompt, Language: language }));
    const filled = args.map((arg) => arg.replaceAll(/{{\s*(\w+)\s*}}/g, (whole, name) => filling.get(name) ?? whole));
    const program = command.startsWith("~") ? resolveUserPath(command) : command;
    const { code, stopped, stdout, stderr } = await runProgram(program, filled, { timeoutMs, signal });
    if (code !== 0) {
      throw new Problem(
        "UPSTREAM_FAILED",
        `${command} ended with ${stopped ?? `code ${code}`}. ${stderr.slice(-500)}`.trim(),
      );
    }
    return { text: await readFile(`${base}.txt`, "utf8").catch(() => stdout) };
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}
