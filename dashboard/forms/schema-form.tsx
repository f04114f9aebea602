import Form from "@rjsf/core";
import { englishStringTranslator, type RJSFSchema, TranslatableString, type ValidatorType } from "@rjsf/utils";
import { type ReactNode, useId, useState } from "react";
import { findViolation, type JsonSchema } from "../../src/core/json-schema.ts";
import type { Fields } from "../../src/core/values.ts";
import { drawableOf, tidied } from "./drawable.ts";
import { FIELDS } from "./fields.tsx";
import { TEMPLATES } from "./templates.tsx";

/**
 * The library's usual validator compiles schemas to code, which the content security policy forbids. Here each field
 * checks itself with the gateway's validator, and the gateway checks the whole.
 */
const VALIDATOR: ValidatorType = {
  isValid: (schema, value) => !findViolation(schema, value),
  validateFormData: () => ({ errors: [], errorSchema: {} }),
  rawValidation: () => ({}),
};

const NO_DEFAULTS = { emptyObjectFields: "skipDefaults", arrayMinItems: { populate: "never" } } as const;

const translate: typeof englishStringTranslator = (text, params) =>
  text === TranslatableString.NewStringDefault ? "" : englishStringTranslator(text, params);

interface Props {
  /** Read once, like `hints`. Without one, the value is edited as JSON. */
  schema?: JsonSchema;
  hints?: Fields;
  value: unknown;
  onChange(value: unknown): void;
  onSubmit(value: Fields): void;
  /** The buttons, and what became of the last try. */
  children: ReactNode;
}

export default function SchemaForm({ schema, hints = {}, value, onChange, onSubmit, children }: Props): ReactNode {
  const [drawable] = useState(() => drawableOf(schema ?? { type: "object" }, hints));
  const [original] = useState(value);
  return (
    <Form
      className="card schema-form"
      idPrefix={useId()}
      schema={drawable as RJSFSchema}
      formData={value}
      validator={VALIDATOR}
      fields={FIELDS}
      templates={TEMPLATES}
      translateString={translate}
      experimental_defaultFormStateBehavior={NO_DEFAULTS}
      // Without an id, it is the library that speaks, and not the user.
      onChange={({ formData }, id) => id !== undefined && onChange(formData)}
      onSubmit={() => onSubmit((tidied(drawable, value, original) ?? {}) as Fields)}
    >
      <div className="form-foot stack">{children}</div>
    </Form>
  );
}
