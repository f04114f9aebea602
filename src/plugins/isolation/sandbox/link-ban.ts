import { Problem } from "../../../core/errors.ts";

/** The kernel's name for each architecture, and its numbers for `symlinkat`, `io_uring_setup` and any `symlink`. */
const ARCHITECTURES: Partial<Record<NodeJS.Architecture, { id: number; banned: number[] }>> = {
  x64: { id: 0xc000003e, banned: [266, 425, 88] },
  arm64: { id: 0xc00000b7, banned: [36, 425] },
  arm: { id: 0x40000028, banned: [331, 425, 83] },
};

const [LOAD, JUMP_IF_EQUAL, JUMP_IF_AT_LEAST, RETURN] = [0x20, 0x15, 0x35, 0x06];
const [NUMBER_OFFSET, ARCHITECTURE_OFFSET] = [0, 4];
const [ALLOW, FAIL_WITH_EPERM] = [0x7fff0000, 0x00050001];
/** The same calls are also there under the numbers of the x32 interface. */
const FIRST_X32_CALL = 0x40000000;

type Instruction = [code: number, operand: number, skipIfTrue?: number];

/**
 * A seccomp filter under which nothing can make a symbolic link. The gateway would follow one, say from the workspace
 * to the config, with rights of its own.
 */
export function linkBan(): Buffer {
  const architecture = ARCHITECTURES[process.arch];
  if (!architecture) {
    throw new Problem("UNSUPPORTED", `The sandbox cannot confine "file-write" on ${process.arch}`, {
      fix: "Take that permission from the plugin, or run it with no list of permissions.",
    });
  }
  const { id, banned } = architecture;
  const program: Instruction[] = [
    [LOAD, ARCHITECTURE_OFFSET],
    [JUMP_IF_EQUAL, id, 1],
    [RETURN, FAIL_WITH_EPERM],
    [LOAD, NUMBER_OFFSET],
    [JUMP_IF_AT_LEAST, FIRST_X32_CALL, banned.length + 1],
    ...banned.map((call, at): Instruction => [JUMP_IF_EQUAL, call, banned.length - at]),
    [RETURN, ALLOW],
    [RETURN, FAIL_WITH_EPERM],
  ];
  return Buffer.from(
    Uint32Array.from(program.flatMap(([code, operand, skip = 0]) => [code | (skip << 16), operand])).buffer,
  );
}
