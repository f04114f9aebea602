import { writeFile } from "node:fs/promises";
import path from "node:path";
import * as v from "valibot";
import { formatDuration } from "../../../core/deadline.ts";
import { messageOf, Problem } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import { readBody } from "../../../media/download.ts";
import { unpack } from "../archive.ts";
import { LARGEST_PLUGIN_BYTES } from "../contents.ts";
import { integrityOf } from "../integrity.ts";
import type { Fetched, Job } from "../request.ts";
import { clawHubSettings } from "../settings.ts";
import { formatPackageName, type PackageName } from "./package-name.ts";

const HURRIED_MS = 3000;
const PATIENT_MS = 30_000;
const DOWNLOAD_MS = 10 * 60_000;

const text = v.nullish(v.string());
const Package = v.object({
  package: v.object({ family: text, latestVersion: text, tags: v.nullish(v.record(v.string(), v.string())) }),
});
const Version = v.object({
  version: v.object({ sha256hash: text, artifact: v.nullish(v.object({ kind: text, sha256: text })) }),
});

interface Release extends PackageName {
  version: string;
  /** Newer releases are npm tarballs, and older ones are zip files at another address. */
  isTarball: boolean;
  sha256?: string | null;
}

/** OpenClaw's package registry. */
export class ClawHub {
  readonly #job: Job;
  readonly #url: string;

  constructor(job: Job) {
    const { OPENCLAW_CLAWHUB_URL, CLAWHUB_URL } = process.env;
    const url =
      clawHubSettings(job.host.config.current).url || OPENCLAW_CLAWHUB_URL || CLAWHUB_URL || "https://clawhub.ai";
    this.#job = job;
    this.#url = url.replace(/(?<!\/)\/+$/, "");
  }

  /** Be hurried when there is somewhere else to look. */
  async find({ name, wanted }: PackageName, { isHurried = false } = {}): Promise<Release> {
    const timeoutMs = isHurried ? HURRIED_MS : PATIENT_MS;
    const { family, latestVersion, tags } = (await this.ask(name, "", Package, timeoutMs)).package;
    const version = wanted ? (tags?.[wanted] ?? wanted) : (latestVersion ?? tags?.latest);
    if (family === "skill" || !version)
      throw new Problem("NOT_FOUND", `"${name}" on ClawHub is not a plugin with a release.`);
    const { artifact, sha256hash } = (
      await this.ask(name, `/versions/${encodeURIComponent(version)}`, Version, timeoutMs)
    ).version;
    const isTarball = artifact?.kind === "npm-pack";
    return { name, wanted, version, isTarball, sha256: isTarball ? artifact.sha256 : sha256hash };
  }

  async download({ name, wanted, version, isTarball, sha256 }: Release): Promise<Fetched> {
    const release = `${name}@${version}`;
    this.#job.onProgress?.(`Fetching ${release} from ClawHub`);
    const encoded = encodeURIComponent(version);
    const response = await this.#get(
      name,
      isTarball ? `/versions/${encoded}/artifact/download` : `/download?version=${encoded}`,
      DOWNLOAD_MS,
    );
    const file = path.join(this.#job.scratchDir, "download");
    await writeFile(file, await readBody(response, LARGEST_PLUGIN_BYTES, release));

    const integrity = await integrityOf(file, "sha256");
    const promised = sha256 ?? response.headers.get("x-clawhub-artifact-sha256");
    if (!promised) this.#job.notes.push(`ClawHub gave no hash for ${release}, so the download could not be verified.`);
    else if (
      promised !== integrity &&
      `sha256-${Buffer.from(promised.replace(/^sha256:/, ""), "hex").toString("base64")}` !== integrity
    ) {
      throw new Problem("REFUSED", `The download of ${release} does not match the hash that ClawHub gave for it.`);
    }
    const spec = `clawhub:${this.#job.pin ? release : formatPackageName({ name, wanted })}`;
    return { source: "clawhub", spec, integrity, dir: await unpack(file, this.#job.scratchDir, name) };
  }

  /** Reads JSON from under one package or, without a name, from the list of them. */
  async ask<Schema extends v.GenericSchema>(
    name: string,
    route: string,
    schema: Schema,
    timeoutMs = PATIENT_MS,
  ): Promise<v.InferOutput<Schema>> {
    const response = await this.#get(name, route, timeoutMs);
    return parseInput(schema, await response.json().catch(() => undefined), "ClawHub's answer", "UPSTREAM_FAILED");
  }

  async #get(name: string, route: string, timeoutMs: number): Promise<Response> {
    const token = process.env.OPENCLAW_CLAWHUB_TOKEN || process.env.CLAWHUB_TOKEN;
    const deadline = AbortSignal.timeout(timeoutMs);
    const response = await fetch(`${this.#url}/api/v1/packages${name && `/${encodeURIComponent(name)}`}${route}`, {
      headers: token ? { authorization: `Bearer ${token}` } : {},
      signal: AbortSignal.any([deadline, this.#job.signal ?? deadline]),
    }).catch((cause: Error) => {
      const why = deadline.aborted
        ? `did not answer in ${formatDuration(timeoutMs)}`
        : `cannot be reached (${messageOf(cause.cause ?? cause)})`;
      throw new Problem("UNREACHABLE", `ClawHub, at ${this.#url}, ${why}.`, { cause });
    });
    if (response.ok) return response;
    const said = (await response.text()).slice(0, 200).trim();
    if (response.status === 404) throw new Problem("NOT_FOUND", `ClawHub has no such release of "${name}".`);
    // A release that its moderators took down must not simply come from npm instead.
    const code = /malicious|blocked from download/i.test(said) ? "REFUSED" : "UPSTREAM_FAILED";
    throw new Problem(code, `ClawHub answered ${response.status} for "${name}"${said && ` (${said})`}.`);
  }
}
