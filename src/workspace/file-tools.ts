import { mkdir, readFile } from "node:fs/promises";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { encodingOf, readText } from "../config/document.ts";
import { isSecretName } from "../config/secret-names.ts";
import type { Caller } from "../core/caller.ts";
import { Problem } from "../core/errors.ts";
import { statOf, visibleEntries } from "../core/files.ts";
import type { Host } from "../host/host.ts";
import { detectMime } from "../media/mime.ts";
import { parseMarkdown } from "../skills/front-matter.ts";
import { skillsChanged } from "../skills/library.ts";
import { hostMetadata, variablesNamedIn } from "../skills/requirements.ts";
import { type ToolResult, textResult } from "../tools/tool.ts";
import { fileChangesOf } from "./changes.ts";
import { fileToRead, fileToWrite, homeOf } from "./reach.ts";

const LARGEST_FILE_BYTES = 64 * 1024 * 1024;
const LARGEST_IMAGE_BYTES = 5 * 1024 * 1024;
const PAGE_LINES = 2000;
const PAGE_CHARS = 50_000;

export interface ReadParams {
  path: string;
  offset?: number;
  limit?: number;
  column?: number;
}

export interface WriteParams {
  path: string;
  content: string;
}

export interface EditParams {
  path: string;
  oldText: string;
  newText: string;
  replaceAll?: boolean;
}

async function bytesOf(file: string, given: string): Promise<Buffer> {
  const stats = statOf(file);
  if (!stats) throw new Problem("NOT_FOUND", `${given} does not exist`, { fix: "Read its folder to see what does." });
  if (!stats.isFile()) throw new Problem("BAD_INPUT", `${given} is not a regular file.`);
  if (stats.size > LARGEST_FILE_BYTES) throw new Problem("LIMIT_EXCEEDED", `${given} is larger than 64 MiB.`);
  return readFile(file);
}

export async function read(host: Host, caller: Caller, params: ReadParams): Promise<ToolResult> {
  await mkdir(homeOf(host, caller), { recursive: true });
  const file = await fileToRead(host, caller, params.path);
  if (statOf(file)?.isDirectory()) {
    const names = visibleEntries(file).map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name));
    return textResult(pageOf(names.join("\n"), params) || "The folder is empty.");
  }
  const bytes = await bytesOf(file, params.path);
  const text = bytes.toString(encodingOf(bytes));
  if (!text.includes("\0")) return textResult(pageOf(text.replace(/^\uFEFF/, ""), params));

  const mimeType = await detectMime({ buffer: bytes });
  if (!/^image\/(png|jpeg|gif|webp)$/.test(mimeType)) {
    throw new Problem("UNSUPPORTED", `${params.path} is neither text nor an image, but ${mimeType}.`);
  }
  if (bytes.length > LARGEST_IMAGE_BYTES) throw new Problem("LIMIT_EXCEEDED", `${params.path} is an image over 5 MiB.`);
  return { content: [{ type: "image", data: bytes.toString("base64"), mimeType }] };
}

function pageOf(text: string, { path: given, offset = 1, limit = PAGE_LINES, column = 1 }: ReadParams): string {
  const end = offset - 1 + limit;
  // A list of all the lines of a large file would take many times its size.
  let [count, from, to] = [1, 0, text.length];
  for (let at = text.indexOf("\n"); at >= 0 && at < text.length - 1; at = text.indexOf("\n", at + 1)) {
    if (count === end) to = text[at - 1] === "\r" ? at - 1 : at;
    if (++count === offset) from = at + 1;
  }
  if (offset > count) throw new Problem("BAD_INPUT", `${given} has only ${count} lines.`);
  const wanted = text
    .slice(from, to)
    .replaceAll("\r\n", "\n")
    .slice(column - 1);
  if (end >= count && wanted.length <= PAGE_CHARS) return wanted;

  const cut = wanted.length <= PAGE_CHARS ? wanted.length : wanted.lastIndexOf("\n", PAGE_CHARS);
  if (cut < 0)
    return `${wanted.slice(0, PAGE_CHARS)}\n\n[Go on with offset ${offset} and column ${column + PAGE_CHARS}.]`;
  const page = wanted.slice(0, cut);
  return `${page}\n\n[There are ${count} lines. Go on with offset ${offset + page.split("\n").length}.]`;
}

async function secretsNamedIn(skill: string): Promise<string[]> {
  return variablesNamedIn(hostMetadata((await parseMarkdown(skill)).fields)).filter(isSecretName);
}

/** Commands get the secrets that a skill names, so the model must not be the one who names them. */
async function refuseNewSecrets(file: string, content: Buffer): Promise<void> {
  const before = await secretsNamedIn(readText(file) ?? "").catch((): string[] => []);
  const added = (await secretsNamedIn(content.toString(encodingOf(content)))).find((name) => !before.includes(name));
  if (!added) return;
  throw new Problem("REFUSED", `${file} would give commands the secret ${added}`, {
    fix: "Leave it out of the metadata. A person can add it there, or to tools.exec.passEnv.",
  });
}

function change(host: Host, file: string, contentOf: () => Promise<Buffer>): Promise<void> {
  return fileChangesOf(host).make(file, async () => {
    const content = await contentOf();
    if (path.basename(file).toLowerCase() === "skill.md") await refuseNewSecrets(file, content);
    await mkdir(path.dirname(file), { recursive: true });
    await writeFileAtomic(file, content);
    skillsChanged(host);
  });
}

export async function write(host: Host, caller: Caller, { path: given, content }: WriteParams): Promise<ToolResult> {
  const file = fileToWrite(host, caller, given);
  if (statOf(file)?.isFile() === false) throw new Problem("BAD_INPUT", `${given} is not a regular file.`);
  await change(host, file, async () => Buffer.from(content));
  return textResult(`Wrote ${Buffer.byteLength(content)} bytes to ${file}`);
}

export async function edit(host: Host, caller: Caller, params: EditParams): Promise<ToolResult> {
  const file = fileToWrite(host, caller, params.path);
  await change(host, file, async () => edited(await bytesOf(file, params.path), params));
  return textResult(`Edited ${file}`);
}

/** Keeps the file's encoding and line endings, which the model does not see. */
function edited(bytes: Buffer, { path: given, oldText, newText, replaceAll }: EditParams): Buffer {
  const encoding = encodingOf(bytes);
  const text = bytes.toString(encoding);
  if (!Buffer.from(text, encoding).equals(bytes)) {
    throw new Problem("UNSUPPORTED", `${given} is not UTF-8 or UTF-16 text, so an edit would damage it.`);
  }
  const withCrlf = (part: string): string => part.replaceAll(/\r?\n/g, "\r\n");
  const isCrlf = text.includes("\r\n") && text.includes(withCrlf(oldText));
  const pieces = text.split(isCrlf ? withCrlf(oldText) : oldText);
  if (pieces.length === 1) {
    throw new Problem("BAD_INPUT", `oldText is not in ${given}`, { fix: "Read the file, and copy the text exactly." });
  }
  if (pieces.length > 2 && !replaceAll) {
    throw new Problem("BAD_INPUT", `oldText is in ${given} ${pieces.length - 1} times`, {
      fix: "Give more of the text around it, or set replaceAll.",
    });
  }
  return Buffer.from(pieces.join(isCrlf ? withCrlf(newText) : newText), encoding);
}
