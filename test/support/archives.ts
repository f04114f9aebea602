import { crc32, deflateRawSync, gzipSync } from "node:zlib";
import { Header } from "tar";

/** A file's text or JSON, or an entry with a link or a false size. */
export type Packed = Record<
  string,
  string | { json: unknown } | { symlink: string } | { hardlink: string } | { size: number }
>;

const contentOf = (entry) =>
  Buffer.from(typeof entry === "string" ? entry : entry.json ? JSON.stringify(entry.json) : "");

/** Takes names as they are given, which real archivers would tidy. */
export function tgz(entries: Packed): Buffer {
  const blocks = Object.entries(entries).flatMap(([path, entry]) => {
    const content = contentOf(entry);
    const type = entry.symlink ? "SymbolicLink" : entry.hardlink ? "Link" : "File";
    const header = new Header({
      path,
      type,
      mode: 0o644,
      size: entry.size ?? content.length,
      linkpath: entry.symlink ?? entry.hardlink,
    });
    header.encode();
    return [header.block, content, Buffer.alloc(-content.length & 511)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

function littleEndian(...fields: [bytes: number, value: number][]): Buffer {
  return Buffer.concat(
    fields.map(([bytes, value]) => {
      const field = Buffer.alloc(bytes);
      field.writeUIntLE(value, 0, bytes);
      return field;
    }),
  );
}

export function zip(entries: Packed): Buffer {
  const [files, index] = [[], []];
  let offset = 0;
  for (const [path, entry] of Object.entries(entries)) {
    const [name, content] = [Buffer.from(path), contentOf(entry.symlink ?? entry)];
    const data = deflateRawSync(content);
    const sizes = littleEndian([4, data.length], [4, entry.size ?? content.length], [2, name.length], [2, 0]);
    const common = Buffer.concat([littleEndian([2, 20], [2, 0x800], [2, 8], [4, 0], [4, crc32(content)]), sizes]);
    const mode = (entry.symlink ? 0o120777 : 0o100644) * 0x10000;
    files.push(Buffer.concat([Buffer.from("PK\x03\x04"), common, name, data]));
    index.push(
      Buffer.concat([Buffer.from("PK\x01\x02\x14\x03"), common, littleEndian([6, 0], [4, mode], [4, offset]), name]),
    );
    offset += files.at(-1).length;
  }
  const end = littleEndian(
    [4, 0],
    [2, files.length],
    [2, files.length],
    [4, Buffer.concat(index).length],
    [4, offset],
    [2, 0],
  );
  return Buffer.concat([...files, ...index, Buffer.from("PK\x05\x06"), end]);
}
