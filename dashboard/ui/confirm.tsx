import { type ReactNode, useState } from "react";
import { useAction } from "../gateway/hooks.ts";
import { Dialog } from "./controls.tsx";
import { Outcome } from "./feedback.tsx";

interface Props {
  /** What the button shows, if that is not the verb. */
  label?: ReactNode;
  verb: string;
  title: string;
  className?: string;
  onConfirm(): Promise<void>;
  children: ReactNode;
}

/** A button for what cannot be undone, which asks first. */
export function Confirm({ label, verb, title, className, onConfirm, children }: Props): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const action = useAction();
  const close = (): void => setAsking(false);
  return (
    <>
      <button
        type="button"
        className={className}
        aria-label={label ? title : undefined}
        onClick={() => setAsking(true)}
      >
        {label ?? verb}
      </button>
      {isAsking && (
        <Dialog title={`${title}?`} onClose={close}>
          <p className="muted">{children}</p>
          <Outcome of={action} />
          <div className="actions end">
            <button type="button" onClick={close}>
              Cancel
            </button>
            <button
              type="button"
              className="danger"
              disabled={action.isBusy}
              onClick={() => action.run(() => onConfirm().then(close))}
            >
              {verb}
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
