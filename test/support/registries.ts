import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { type Packed, tgz, zip } from "./archives.ts";

const digest = (algorithm, bytes, encoding) => createHash(algorithm).update(bytes).digest(encoding);

/** An npm registry and a ClawHub on one loopback port. */
export async function startRegistries() {
  const routes = new Map();
  const requests: string[] = [];
  const server = createServer((request, response) => {
    const route = decodeURIComponent(request.url);
    requests.push(route);
    const body = routes.get(route);
    if (typeof body === "function") return body(response);
    response.writeHead(body ? 200 : 404, { "content-type": "application/json" });
    response.end(Buffer.isBuffer(body) ? body : JSON.stringify(body ?? { error: "Not found" }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;

  const pack = (manifest, files) =>
    tgz(
      Object.fromEntries(
        Object.entries({ ...files, "package.json": { json: manifest } }).map(([name, file]) => [
          `package/${name}`,
          file,
        ]),
      ),
    );

  return {
    url,
    routes,
    requests,
    publishToNpm(manifest, files: Packed = {}) {
      const { name, version } = manifest;
      const [bytes, tarball] = [pack(manifest, files), `/${name}/-/${version}.tgz`];
      const dist = { tarball: url + tarball, integrity: `sha512-${digest("sha512", bytes, "base64")}` };
      const versions = { ...routes.get(`/${name}`)?.versions, [version]: { ...manifest, dist } };
      routes.set(tarball, bytes).set(`/${name}`, { name, "dist-tags": { latest: version }, versions });
      return dist;
    },
    publishToClawHub(manifest, files: Packed, kind: "npm-pack" | "legacy-zip") {
      const { name, version } = manifest;
      const base = `/api/v1/packages/${name}`;
      const bytes = kind === "npm-pack" ? pack(manifest, files) : zip({ ...files, "package.json": { json: manifest } });
      const sha256 = digest("sha256", bytes, "hex");
      const download =
        kind === "npm-pack" ? `${base}/versions/${version}/artifact/download` : `${base}/download?version=${version}`;
      routes
        .set(base, { package: { name, family: "code-plugin", latestVersion: version } })
        .set(`${base}/versions/${version}`, {
          version: kind === "npm-pack" ? { artifact: { kind, sha256 } } : { sha256hash: sha256 },
        })
        .set(download, bytes);
      return download;
    },
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
