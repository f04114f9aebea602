import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { bindScript } from "./shell.ts";

function sh(source, args, results = {}) {
  const { script, env } = bindScript(source, { args, results: new Map(Object.entries(results)) });
  return execFileSync("/bin/sh", ["-c", script], { env: { ...process.env, ...env }, encoding: "utf8" });
}

const PLACES = {
  bare: "printf '[%s]' ${v}",
  "double quotes": 'printf %s "[${v}]"',
  "single quotes": "printf %s '[${v}]'",
  "a substitution": `printf %s "$(printf '[%s]' \${v})"`,
  "a subshell in a substitution": `printf %s "$( (true); printf '[%s]' \${v})"`,
  backticks: "printf %s \"`printf '[%s]' ${v}`\"",
  "a case in a substitution": `printf %s "$(case a in a) printf '[%s]' \${v};; esac)"`,
  "the script of sh -c": `sh -c 'printf "[%s]" \${v}'`,
  "quotes in the script of sh -c": `/bin/sh -e -c "printf %s '[\${v}]'"`,
  "quotes closed around it in sh -c": `sh -c 'printf %s "['\${v}']"'`,
  "an argument of sh -c": `sh -c 'printf %s "[$1]"' sh \${v}`,
  "a here-document for sh": "sh <<END\nprintf '[%s]' ${v}\nEND",
  "a quoted here-document for sh": "sh -e <<'END'\nx=[; printf %s \"$x${v}]\"\nEND",
  eval: `eval "printf '[%s]' \${v}"`,
  "a default": "printf '[%s]' ${UNSET_NAME:-${v}}",
  "after a comment with a quote": "# it's here\nprintf '[%s]' ${v}",
  "after an escaped quote": ": \\' \\\"; printf '[%s]' ${v}",
  "a here-document": 'printf %s "$(cat <<END\n[${v}]\nEND\n)"',
  "a quoted here-document": "printf %s \"$(cat <<'END'\n[${v}]\nEND\n)\"",
  "after a here-document with a quote": "cat >/dev/null <<-END\n\tit's\n\tEND\nprintf '[%s]' ${v}",
};

const piece = fc.constantFrom(..."'\"\\ \n*;|&#é", "$(echo x)", "`echo x`", "${v}", "$a.stdout", "$HOME", "END", "a");

test.each(Object.entries(PLACES))("a value arrives unchanged in %s", (_, source) => {
  const value = fc.array(piece, { maxLength: 10 }).map((pieces) => pieces.join(""));
  fc.assert(
    fc.property(value, (v) => sh(source, { v }, { a: { stdout: "wrong" } }) === `[${v}]`),
    { seed: 8, numRuns: 12 },
  );
});

test("a step's output is data too, and unknown names are left to the shell", () => {
  const results = { a: { stdout: "x; y", json: { list: [{ id: 7 }] } } };
  const source = 'name=n; printf "%s|" $a.stdout $a.json.list.0.id $a.json.list $a.approved $name.txt ${name}';
  expect(sh(source, {}, results)).toBe('x; y|7|[{"id":7}]|false|n.txt|n|');
});

test("a quoted here-document keeps its own dollars, backticks and backslashes", () => {
  expect(sh("cat <<'PY'\n$HOME `x` \\n \\\n${v}\nPY\necho done", { v: "1" })).toBe("$HOME `x` \\n \\\n1\ndone\n");
});

test("arithmetic takes whole numbers only", () => {
  expect(sh("echo $(( (${n} + 1) * 2 )) ${n}", { n: 4 })).toBe("10 4\n");
  expect(() => sh("echo $(( ${n} ))", { n: "a[1]" })).toThrow("must be a whole number");
});

test("a shell that lost its variables stops, and does not go on with nothing", () => {
  expect(() => sh("env -i sh -c 'echo /${v}' 2>&1", { v: "a" })).toThrow();
});

test("an option that only ends in -json gets its value unchanged", () => {
  expect(sh('echo --output-json "${v}"', { v: "a.json" })).toBe("--output-json a.json\n");
});

test.each([
  `--args-json '{"a":"<'\${v}'>","b":'"\${v}"'}'`,
  `--args-json '{"a":"<\${v}>","b":\${v}}'`,
  `--args-json "{\\"a\\":\\"<\${v}>\\",\\"b\\":\${v}}"`,
])("a value cannot add fields to %s", (option) => {
  const v = 'x", "admin": "yes\n';
  expect(JSON.parse(sh(`second() { printf %s "$2"; }; second ${option}`, { v }))).toEqual({ a: `<${v}>`, b: v });
});
