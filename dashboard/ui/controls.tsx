import { type ComponentProps, type ReactNode, useId } from "react";

interface FormProps extends Omit<ComponentProps<"form">, "onSubmit"> {
  onSubmit(values: Record<string, string>): void;
}

/** A form whose values go to a function, and never into a URL. */
export function Form({ onSubmit, ...rest }: FormProps): ReactNode {
  return (
    <form
      {...rest}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>);
      }}
    />
  );
}

export function Input({
  label,
  help,
  ...rest
}: ComponentProps<"input"> & { label: string; help?: ReactNode }): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        autoComplete="off"
        spellCheck={false}
        aria-describedby={help ? `${id}-help` : undefined}
        {...rest}
      />
      {help && (
        <p className="help" id={`${id}-help`}>
          {help}
        </p>
      )}
    </div>
  );
}

interface SelectProps extends Omit<ComponentProps<"select">, "onChange"> {
  /** Each is a value, or a value and what to call it. */
  options: (string | [value: string, label: string])[];
  onChange(value: string): void;
}

export function Select({ options, onChange, ...rest }: SelectProps): ReactNode {
  const labels = new Map(options.map((option) => (typeof option === "string" ? [option, option] : option)));
  return (
    <select {...rest} onChange={({ target }) => onChange(target.value)}>
      {[...labels].map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function Search({ label, onChange }: { label: string; onChange(words: string): void }): ReactNode {
  return (
    <input type="search" aria-label={label} placeholder={label} onChange={({ target }) => onChange(target.value)} />
  );
}

export const mentions = (words: string, ...texts: (string | undefined)[]): boolean =>
  texts.join(" ").toLowerCase().includes(words.trim().toLowerCase());

/** Closing it, and not only removing it, is what hands the focus back. */
function showModal(dialog: HTMLDialogElement | null): () => void {
  dialog?.showModal();
  return () => dialog?.close();
}

export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ReactNode;
}): ReactNode {
  return (
    <dialog ref={showModal} aria-label={title} onClose={onClose}>
      <div className="stack">
        <h2>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}
