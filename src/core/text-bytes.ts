/** Text as any editor saves it: UTF-8 or UTF-16, with or without a byte order mark. Every line then ends in `\n`. */
export function decodeText(bytes: Buffer): string {
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
}
