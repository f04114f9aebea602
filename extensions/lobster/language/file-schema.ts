import * as v from "valibot";

const whole = (least: number) => v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(2 ** 31 - 1));
const text = v.pipe(
  v.string(),
  v.check((value) => value.trim() !== "", "must not be blank"),
);
/** YAML reads `run: true` and `PORT: 80` as a boolean and a number, where the author meant their text. */
const scalar = v.pipe(v.union([v.string(), v.number(), v.boolean()]), v.transform(String));
const fields = v.record(v.string(), v.unknown());

const notes = { name: v.nullish(scalar), description: v.nullish(scalar) };
const place = { env: v.nullish(v.record(v.string(), scalar)), cwd: v.optional(text) };
const condition = { when: v.nullish(scalar), condition: v.nullish(scalar) };

const task = {
  ...notes,
  ...place,
  id: text,
  run: v.optional(v.pipe(scalar, text)),
  command: v.optional(v.pipe(scalar, text)),
  pipeline: v.optional(text),
  stdin: v.optional(v.unknown()),
};

const recovery = {
  timeout_ms: v.optional(whole(1)),
  on_error: v.optional(v.picklist(["stop", "continue", "skip_rest"])),
  retry: v.optional(
    v.strictObject({
      max: v.optional(whole(1), 1),
      backoff: v.optional(v.picklist(["fixed", "exponential"]), "fixed"),
      delay_ms: v.optional(whole(0), 1000),
      max_delay_ms: v.optional(whole(0), 30_000),
      jitter: v.optional(v.boolean(), false),
    }),
  ),
};

const approvalFields = v.strictObject({
  prompt: v.optional(text),
  items: v.optional(v.array(v.unknown())),
  preview: v.optional(v.string()),
  required_approver: v.optional(scalar),
  requiredApprover: v.optional(scalar),
  require_different_approver: v.optional(v.boolean()),
  requireDifferentApprover: v.optional(v.boolean()),
  initiated_by: v.optional(scalar),
  initiatedBy: v.optional(scalar),
});

/** `approval: required` and `approval: Send it?` are short for the object. */
const approval = v.pipe(
  v.unknown(),
  v.transform((value) => {
    if (value === false) return undefined;
    if (value === true || (typeof value === "string" && /^required$/i.test(value))) return {};
    return typeof value === "string" ? { prompt: value } : value;
  }),
  v.optional(approvalFields),
);

const listOf = <Schema extends v.GenericSchema>(schema: Schema) =>
  v.pipe(
    v.array(schema),
    v.check((list) => list.length > 0, "must not be empty"),
  );

const step = v.strictObject({
  ...task,
  ...condition,
  ...recovery,
  approval: v.optional(approval),
  input: v.optional(v.strictObject({ prompt: text, responseSchema: fields, defaults: v.optional(v.unknown()) })),
  workflow: v.optional(text),
  workflow_args: v.optional(fields),
  parallel: v.optional(
    v.strictObject({
      branches: listOf(v.strictObject(task)),
      wait: v.optional(v.picklist(["all", "any"])),
      timeout_ms: recovery.timeout_ms,
    }),
  ),
  for_each: v.optional(text),
  steps: v.optional(listOf(v.strictObject({ ...task, ...condition, ...recovery }))),
  item_var: v.optional(text),
  index_var: v.optional(text),
  batch_size: v.optional(whole(1)),
  pause_ms: v.optional(whole(0)),
});

/** Strict throughout: a misspelt `approval` that was ignored would let its step run unasked. */
export const fileSchema = v.strictObject({
  ...notes,
  ...place,
  version: v.nullish(scalar),
  args: v.nullish(
    v.record(
      v.string(),
      v.nullable(v.looseObject({ default: v.optional(v.unknown()), required: v.optional(v.boolean()) })),
    ),
  ),
  steps: listOf(step),
});

export type Step = v.InferOutput<typeof step>;
export type Definition = v.InferOutput<typeof fileSchema>;

export const scriptOf = ({ run, command }: Step): string | undefined => run ?? command;
export const conditionOf = ({ when, condition }: Step): string | undefined => when ?? condition ?? undefined;
export const childrenOf = (parent: Step): Step[] => parent.steps ?? parent.parallel?.branches ?? [];
export const loopNamesOf = ({ item_var = "item", index_var = "index" }: Step): [string, string] => [
  item_var,
  index_var,
];
