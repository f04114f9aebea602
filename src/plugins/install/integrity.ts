import { createHash } from "node:crypto";
import { createReadStream, readdirSync, readFileSync, readlinkSync } from "node:fs";
import path from "node:path";

// Hashes are written in the form that npm uses.

export async function integrityOf(file: string, algorithm: "sha256" | "sha512" = "sha512"): Promise<string> {
  const hash = createHash(algorithm);
  for await (const chunk of createReadStream(file)) hash.update(chunk);
  return `${algorithm}-${hash.digest("base64")}`;
}

/** Depends on names and contents, and not on times or on where the folder is. */
export function integrityOfFolder(root: string): string {
  const hash = createHash("sha512");
  function add(folder: string): void {
    for (const child of readdirSync(path.join(root, folder), { withFileTypes: true }).sort((a, b) =>
      a.name < b.name ? -1 : 1,
    )) {
      const name = `${folder}/${child.name}`;
      if (child.isDirectory()) add(name);
      else {
        const content = child.isSymbolicLink()
          ? readlinkSync(path.join(root, name))
          : readFileSync(path.join(root, name));
        hash.update(`${name}\0${content.length}\0`).update(content);
      }
    }
  }
  add("");
  return `sha512-${hash.digest("base64")}`;
}
