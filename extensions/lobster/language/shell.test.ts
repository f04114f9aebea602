import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { bindScript, bindWords } from "./shell.ts";

function sh(source, args, results = {}) {
  const { script, env } = bindScript(source, { args, results: new Map(Object.entries(results)) });
  return execFileSync("/bin/sh", ["-c", script], { env: { ...process.env, ...env }, encoding: "utf8" });
}

/** As ssh does, it joins its words into one line for a shell that inherits nothing. */
const SSH = 'ssh() { shift 3; env -i PATH="$PATH" sh -c "${*:-sh}"; }\n';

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
  "the words of ssh": `${SSH}ssh -p 22 host printf "'[%s]'" \${v}`,
  "quotes in the line of ssh": `${SSH}ssh -p 22 host "printf %s '[\${v}]'"`,
  "double quotes in the line of ssh": `${SSH}true && ssh -p 22 host 'printf %s "[\${v}]"'`,
  "sh -c behind ssh": `${SSH}ssh -p 22 host "sh -c 'printf [%s] \${v}'"`,
  "a here-document for ssh": `${SSH}ssh -p 22 host <<END\nprintf '[%s]' \${v}\nEND`,
  "a string of node -e": `A=1 env node -e "process.stdout.write('[\${v}]')"`,
  "a here-document for node": "node - <<'END'\n// it's here\nprocess.stdout.write(`[${v}]`)\nEND",
  "node -e in sh -c": `sh -c 'node -e "process.stdout.write(\\"[\${v}]\\")"'`,
  "an argument of node -e": `node -e 'process.stdout.write("[" + process.argv[1] + "]")' -- \${v}`,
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

const lastWord = (words, v) => bindWords(words, { args: { v }, results: new Map() }).argv.at(-1);

test.each([
  [["python3", "-c", "print('${v}')"], "a'b", String.raw`print('a\u0027b')`],
  [["python3", "-c", "print(${v})"], '{"a": ["b c", 1]}', String.raw`print({"a":["b\u0020c",1]})`],
  [["python3", "tool.py", "-c", "${v}"], "a'b", "a'b"],
  [["jq", "--arg", "name", "${v}"], 'a"b', 'a"b'],
  [["jq", ".", "${v}"], "a b.json", "a b.json"],
  [["awk", "-v", "name=${v}"], "a b", "name=a b"],
  [["awk", '$1 == "${v}"'], "Ann Lee", '$1 == "Ann Lee"'],
  [["sed", "s|NAME|${v}|"], "Ann/Lee Jr.", "s|NAME|Ann/Lee Jr.|"],
  [["ssh", "host", "ls", "${v}"], "a; b", "'a; b'"],
  [["grep", "ssh", "host", "${v}"], "a b", "a b"],
])("%j keeps %j as data", (words, value, word) => {
  expect(lastWord(words, value)).toBe(word);
});

test.each([
  [["python", "-c", "print(${v})"], "open('x', 'w')"],
  [["python", "-c", "print(r'${v}')"], "' + str(1) + '"],
  [["perl", "-e", 'print "${v}"'], "@{[ 1 ]}"],
  [["awk", '{ print "${v}" }'], '" 1 "'],
  [["sed", "-n", "${v}p"], "e true "],
  [["sed", "s/a/${v}/"], "b/e"],
  [["psql", "-c", "SELECT '${v}'"], "', '"],
  [["ssh", "${v}"], "-oProxyCommand=true"],
])("%j refuses %j", (words, value) => {
  expect(() => lastWord(words, value)).toThrow("would be read as code");
});
