import {
  ADDITIONAL_PROPERTY_FLAG,
  type ArrayFieldItemTemplateProps,
  type ArrayFieldTemplateProps,
  type FieldTemplateProps,
  type ObjectFieldTemplateProps,
} from "@rjsf/utils";
import { ArrowUp, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { valueAt } from "../../src/core/values.ts";
import { formatJson } from "../format.ts";
import { drawableIn } from "./fields.tsx";

/** A schema may have thousands of fields, so those of a group are drawn when it is first opened. */
function Group({
  title,
  startsOpen,
  children,
}: {
  title?: string;
  startsOpen: boolean;
  children: ReactNode;
}): ReactNode {
  const [wasOpened, setOpened] = useState(startsOpen);
  const [isOpenAtFirst] = useState(startsOpen);
  if (!title) return <div className="fields">{children}</div>;
  return (
    <details className="group" open={isOpenAtFirst} onToggle={() => setOpened(true)}>
      <summary>{title}</summary>
      {wasOpened && <div className="fields">{children}</div>}
    </details>
  );
}

const Add = ({ label, onClick }: { label: string; onClick(): void }): ReactNode => (
  <button type="button" className="add" onClick={() => onClick()}>
    <Plus aria-hidden /> {label}
  </button>
);

function ObjectFieldTemplate({
  schema,
  properties,
  formData,
  required,
  onAddProperty,
  fieldPathId,
}: ObjectFieldTemplateProps): ReactNode {
  const { title, description, plan, properties: named = {} } = drawableIn(schema);
  const isAdvanced = ({ name }: { name: string }): boolean => named[name]?.plan.hint.advanced === true;
  const advanced = properties.filter(isAdvanced);
  return (
    <Group title={title} startsOpen={formData !== undefined || required === true}>
      {description && <p className="help">{description}</p>}
      {properties.length === 0 && plan.isClosed && fieldPathId.path.length === 0 && (
        <p className="muted">There is nothing to set.</p>
      )}
      {properties.filter((each) => !isAdvanced(each)).map(({ content }) => content)}
      {advanced.length > 0 && (
        <Group title="Advanced" startsOpen={advanced.some(({ name }) => valueAt(formData, [name]) !== undefined)}>
          {advanced.map(({ content }) => content)}
        </Group>
      )}
      {!plan.isClosed && <Add label="Add a key" onClick={onAddProperty} />}
    </Group>
  );
}

function ArrayFieldTemplate({ schema, items, onAddClick }: ArrayFieldTemplateProps): ReactNode {
  const { title, description, plan } = drawableIn(schema);
  const usual =
    items.length === 0 && plan.source.default !== undefined && `Default: ${formatJson(plan.source.default)}`;
  return (
    <fieldset className="field">
      {title && <legend>{title}</legend>}
      {items}
      <Add label="Add an item" onClick={onAddClick} />
      {(description || usual) && <p className="help">{[description, usual].filter(Boolean).join(" ")}</p>}
    </fieldset>
  );
}

function ArrayFieldItemTemplate({ children, buttonsProps, index, schema }: ArrayFieldItemTemplateProps): ReactNode {
  return (
    <div className="item" data-look={drawableIn(schema).plan.look}>
      {children}
      <button
        type="button"
        className="icon"
        aria-label={`Move item ${index + 1} up`}
        disabled={!buttonsProps.hasMoveUp}
        onClick={buttonsProps.onMoveUpItem}
      >
        <ArrowUp aria-hidden />
      </button>
      <button
        type="button"
        className="icon"
        aria-label={`Remove item ${index + 1}`}
        onClick={buttonsProps.onRemoveItem}
      >
        <X aria-hidden />
      </button>
    </div>
  );
}

/** A field draws its own label. An entry of a map also has a key, which can be renamed. */
function FieldTemplate({ schema, label, children, onKeyRenameBlur, onRemoveProperty }: FieldTemplateProps): ReactNode {
  if (!(ADDITIONAL_PROPERTY_FLAG in schema)) return children;
  return (
    <div className="item" data-look={drawableIn(schema).plan.look}>
      <input
        key={label}
        className="key"
        aria-label={`Key ${label}`}
        defaultValue={label}
        onBlur={onKeyRenameBlur}
        // Enter would send the form before the new name is taken.
        onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
      />
      {children}
      <button type="button" className="icon" aria-label={`Remove ${label}`} onClick={onRemoveProperty}>
        <X aria-hidden />
      </button>
    </div>
  );
}

export const TEMPLATES = { ObjectFieldTemplate, ArrayFieldTemplate, ArrayFieldItemTemplate, FieldTemplate };
