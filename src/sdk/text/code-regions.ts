export interface CodeRegion {
  start: number;
  end: number;
}

const FENCED = /^ {0,3}(`{3,}(?!`)|~{3,}(?!~)).*\r?\n[\s\S]*?(?:^ {0,3}\1[`~]*[ \t\r]*$|(?![\s\S]))/;
const INLINE = /(?<!`)(?<ticks>`{1,8})(?!`)[^\n]{1,2000}?(?<!`)\k<ticks>(?!`)/;
const CODE = new RegExp(`${FENCED.source}|${INLINE.source}`, "gm");

/** Where the code blocks and code spans are. */
export const findCodeRegions = (markdown: string): CodeRegion[] =>
  Array.from(markdown.matchAll(CODE), ({ index, 0: code }) => ({ start: index, end: index + code.length }));

export const isInsideCode = (index: number, regions: CodeRegion[]): boolean =>
  regions.some(({ start, end }) => index >= start && index < end);
