import { getDefaultRegistry } from "@rjsf/core";
import type { Field, FieldProps, RJSFSchema } from "@rjsf/utils";
import { type ComponentType, type ReactNode, useId, useState } from "react";
import { describeViolation, findViolation, withDefaults } from "../../src/core/json-schema.ts";
import { isStandIn } from "../../src/dashboard/stand-in.ts";
import { formatJson } from "../format.ts";
import { Select } from "../ui/controls.tsx";
import {
  ChoiceControl,
  type ControlProps,
  isReference,
  JsonControl,
  NumberControl,
  SecretControl,
  TextControl,
} from "./controls.tsx";
import { type Drawable, fits, type Look, type Plan } from "./drawable.ts";

const { ObjectField, ArrayField } = getDefaultRegistry().fields;

const CONTROLS: Partial<Record<Look, ComponentType<ControlProps>>> = {
  text: TextControl,
  number: NumberControl,
  choice: ChoiceControl,
  secret: SecretControl,
};

const FORM_NAMES: Record<Look, string> = {
  object: "Group",
  list: "List",
  text: "Text",
  number: "Number",
  choice: "Choice",
  secret: "Secret",
  union: "Other",
  json: "JSON",
};

export const drawableIn = (schema: RJSFSchema): Drawable => schema as Drawable;

/** Only the gateway knows what a reference or a withheld secret holds, so it checks those when the form is sent. */
function faultOf({ source, isStray }: Plan, value: unknown, isRequired = false): string | undefined {
  if (isStray) return "This is not a known key. Remove it.";
  if (value === undefined) return isRequired ? "This is required." : undefined;
  if (isStandIn(value) || isReference(value) || /\[withheld |\$\{|"source":/.test(formatJson(value))) return undefined;
  try {
    const violation = findViolation(source, withDefaults(source, value));
    return violation && `${describeViolation(violation, "This")}.`;
  } catch {
    // A part of a schema may refer to another that was not kept with it.
    return undefined;
  }
}

/** A map's entry goes by its key, and a list's item by its place. */
const nameOf = ({ schema, fieldPathId: { path } }: FieldProps): string =>
  drawableIn(schema).title ??
  (path.map((key) => (typeof key === "number" ? key + 1 : key)).join(" ") || "Settings as JSON");

function Labelled({ props, id, children }: { props: FieldProps; id: string; children: ReactNode }): ReactNode {
  const { title, description } = drawableIn(props.schema);
  return (
    <div className="field">
      {title && (
        <label htmlFor={id} data-required={props.required}>
          {title}
        </label>
      )}
      {children}
      {description && (
        <p className="help" id={`${id}-help`}>
          {description}
        </p>
      )}
    </div>
  );
}

function Leaf(props: FieldProps): ReactNode {
  const { schema, formData: value, required, fieldPathId, onChange } = props;
  const drawable = drawableIn(schema);
  const { plan } = drawable;
  const id = useId();
  const [isTouched, setTouched] = useState(false);
  // A control keeps its kind once it has been typed in, whatever the value then becomes.
  const [kept, setKept] = useState<{ Control: ComponentType<ControlProps> }>();
  const fitting = isStandIn(value) ? SecretControl : (fits(drawable, value) && CONTROLS[plan.look]) || JsonControl;
  const Control = kept && !isStandIn(value) ? kept.Control : fitting;
  const fault = faultOf(plan, value, required && isTouched);
  const aria = {
    id,
    "aria-label": drawable.title ? undefined : nameOf(props),
    "aria-describedby": `${id}-fault ${id}-help`,
    "aria-invalid": fault !== undefined,
    "aria-required": required,
  };
  function change(next: unknown): void {
    setTouched(true);
    setKept({ Control });
    onChange(next, fieldPathId.path);
  }
  return (
    <Labelled props={props} id={id}>
      <Control plan={plan} value={value} onChange={change} aria={aria} />
      {fault && (
        <p className="fault" id={`${id}-fault`}>
          {fault}
        </p>
      )}
    </Labelled>
  );
}

function Union(props: FieldProps): ReactNode {
  const { schema, formData: value, fieldPathId, onChange, registry } = props;
  const { forms = [] } = drawableIn(schema).plan;
  const id = useId();
  const [chosen, setChosen] = useState<number>();
  const shaped = forms.filter((form) => fits(form, value));
  const best = shaped.find((form) => !faultOf(form.plan, value)) ?? shaped[0];
  const at =
    chosen !== undefined && shaped.includes(forms[chosen] as Drawable) ? chosen : forms.indexOf(best as Drawable);
  const form = forms[at];
  if (!form) return <Leaf {...props} />;
  const nameFor = ({ plan, properties = {} }: Drawable): string => {
    const tag = Object.values(properties).find((each) => each.plan.values?.length === 1)?.plan.values?.[0];
    return String(plan.source.title ?? tag ?? FORM_NAMES[plan.look]);
  };
  const SchemaField = registry.fields.SchemaField as Field;
  return (
    <Labelled props={props} id={id}>
      <div className="union" data-look={form.plan.look}>
        <Select
          id={id}
          aria-label={`Form of ${nameOf(props)}`}
          value={at}
          options={forms.map((each, index) => [String(index), nameFor(each)])}
          onChange={(index) => {
            setChosen(Number(index));
            onChange(undefined, fieldPathId.path);
          }}
        />
        <SchemaField
          {...props}
          key={at}
          schema={{ ...form, title: undefined } as RJSFSchema}
          onChange={(...change) => {
            setChosen(at);
            onChange(...change);
          }}
        />
      </div>
    </Labelled>
  );
}

/** Every value is drawn by this. One of the wrong shape is shown as JSON, where it can be seen and mended. */
function AnyField(props: FieldProps): ReactNode {
  const drawable = drawableIn(props.schema);
  const { look } = drawable.plan;
  if (look === "union") return <Union {...props} />;
  const Group = fits(drawable, props.formData) && (look === "object" ? ObjectField : look === "list" && ArrayField);
  return Group ? <Group {...props} /> : <Leaf {...props} />;
}

export const FIELDS = { StringField: AnyField, NumberField: AnyField, ObjectField: AnyField, ArrayField: AnyField };
