import { type ClipboardEvent, type ComponentProps, type KeyboardEvent, type ReactNode, useState } from "react";
import { isStandIn } from "../../src/dashboard/stand-in.ts";
import { formatJson } from "../format.ts";
import { Select } from "../ui/controls.tsx";
import { isPlainEnter } from "../ui/keys.ts";
import type { Plan } from "./drawable.ts";

export interface ControlProps {
  plan: Plan;
  value: unknown;
  onChange(value: unknown): void;
  /** What ties the control to its label, help and error. */
  aria: Pick<ComponentProps<"input">, "id" | "aria-label" | "aria-describedby" | "aria-invalid" | "aria-required">;
}

export const isReference = (value: unknown): boolean => typeof value === "string" && /\$\{\w+\}/.test(value);

const shown = (value: unknown): string =>
  typeof value === "string" ? value : typeof value === "boolean" ? (value ? "On" : "Off") : JSON.stringify(value);

function placeholderOf({ source, hint }: Plan): string | undefined {
  if (source.default !== undefined && source.default !== "") return `Default: ${shown(source.default)}`;
  return hint.placeholder === undefined ? undefined : String(hint.placeholder);
}

/** One line looks like any other field, where Enter submits. A break there would be saved unseen. */
function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  const { value, form } = event.currentTarget;
  if (!isPlainEnter(event) || value.includes("\n")) return;
  event.preventDefault();
  form?.querySelector<HTMLElement>("[type=submit]")?.click();
}

/** It grows with its text, so that a prompt keeps its line breaks. */
export function TextControl({ plan, value, onChange, aria }: ControlProps): ReactNode {
  return (
    <textarea
      onKeyDown={submitOnEnter}
      {...aria}
      rows={1}
      spellCheck={false}
      placeholder={placeholderOf(plan)}
      value={String(value ?? "")}
      onChange={({ target }) => onChange(target.value || undefined)}
    />
  );
}

export function NumberControl({ plan, value, onChange, aria }: ControlProps): ReactNode {
  return (
    <input
      {...aria}
      type="number"
      step="any"
      placeholder={placeholderOf(plan)}
      value={typeof value === "number" ? value : ""}
      onChange={({ target }) => onChange(target.value === "" ? undefined : target.valueAsNumber)}
    />
  );
}

export function ChoiceControl({ plan, value, onChange, aria }: ControlProps): ReactNode {
  const { values = [], source } = plan;
  const unset = source.default === undefined ? "Not set" : `Default: ${shown(source.default)}`;
  return (
    <Select
      {...aria}
      value={values.indexOf(value)}
      options={[["-1", unset], ...values.map((each, at): [string, string] => [String(at), shown(each)])]}
      onChange={(at) => onChange(values[Number(at)])}
    />
  );
}

/** A stored secret is known here only by its stand-in, which comes back if what was typed over it is deleted. */
export function SecretControl({ plan, value, onChange, aria }: ControlProps): ReactNode {
  const [stored, setStored] = useState(isStandIn(value) ? value : undefined);
  if (isStandIn(value) && value !== stored) setStored(value);
  const text = isStandIn(value) ? "" : String(value ?? "");
  /** The field would join the lines of a private key. */
  function keepLines(event: ClipboardEvent): void {
    const pasted = event.clipboardData.getData("text");
    if (!pasted.trim().includes("\n")) return;
    event.preventDefault();
    onChange(pasted);
  }
  function clear(): void {
    setStored(undefined);
    onChange(undefined);
  }
  return (
    <div className="with-button">
      <input
        {...aria}
        type={text.startsWith("${") ? "text" : "password"}
        autoComplete="new-password"
        placeholder={
          stored ? "Set. Type to replace it." : (placeholderOf(plan) ?? "A secret, or ${NAME} of a variable")
        }
        value={text}
        onChange={({ target }) => onChange(target.value || stored)}
        onPaste={keepLines}
      />
      {stored && (
        <button type="button" onClick={clear}>
          Clear
        </button>
      )}
    </div>
  );
}

/** Text that is not JSON keeps the form from being sent. */
export function JsonControl({ plan, value, onChange, aria }: ControlProps): ReactNode {
  const [typed, setTyped] = useState<{ text: string; meant: string; fault: string }>();
  const now = formatJson(value);
  const { text, fault } = typed?.meant === now ? typed : { text: now, fault: "" };
  function read(next: string): void {
    try {
      const parsed: unknown = next.trim() ? JSON.parse(next) : undefined;
      setTyped({ text: next, meant: formatJson(parsed), fault: "" });
      onChange(parsed);
    } catch (error) {
      setTyped({ text: next, meant: now, fault: `This is not JSON: ${(error as Error).message}` });
    }
  }
  return (
    <>
      <textarea
        {...aria}
        ref={(element) => element?.setCustomValidity(fault)}
        className="json"
        spellCheck={false}
        aria-invalid={Boolean(fault) || aria["aria-invalid"]}
        placeholder={placeholderOf(plan) ?? "JSON"}
        value={text}
        onChange={({ target }) => read(target.value)}
      />
      {fault && <p className="fault">{fault}</p>}
    </>
  );
}
