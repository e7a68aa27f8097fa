import { Dialog as Base } from "@base-ui/react/dialog";
import { useMutation } from "@tanstack/react-query";
import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "./Button";
import { closeDialog } from "./dialogs";
import { ErrorNotice } from "./Notice";

interface DialogProps {
  title: string;
  description?: ReactNode;
  /** `large` fills the window, and keeps its height as its content changes. */
  size?: "small" | "medium" | "large";
  /** Buttons, the main one last. One with `type="submit"` runs `onSubmit`, as Enter does. */
  footer?: ReactNode;
  /** Why the last attempt failed. It stands above the footer, where scrolling cannot hide it. */
  error?: unknown;
  onSubmit?: () => void;
  onClose?: () => void;
  children?: ReactNode;
}

/** A modal dialog, open for as long as it is rendered: see `openDialog`. */
export function Dialog({
  title,
  description,
  size,
  footer,
  error,
  onSubmit,
  onClose = closeDialog,
  children,
}: DialogProps) {
  return (
    <Base.Root open onOpenChange={() => onClose()} disablePointerDismissal>
      <Base.Portal>
        <Base.Backdrop className="backdrop" />
        <Base.Popup className="dialog" data-size={size}>
          <form
            onSubmit={(event) => {
              event.preventDefault();
              onSubmit?.();
            }}
          >
            <div className="dialog-header">
              <Base.Title>{title}</Base.Title>
              {description && <Base.Description className="muted">{description}</Base.Description>}
            </div>
            <div className="dialog-body stack">{children}</div>
            <ErrorNotice error={error} />
            {footer && <div className="dialog-footer row">{footer}</div>}
          </form>
          <IconButton className="dialog-close" icon={X} label="Close" onClick={() => onClose()} />
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  );
}

interface FormDialogProps extends Omit<DialogProps, "footer"> {
  /** The main button's text. */
  action: string;
  danger?: boolean;
  disabled?: boolean;
  busy?: boolean;
  /** What stands at the start of the footer. */
  aside?: ReactNode;
}

/** A dialog with Cancel and one main button, which runs `onSubmit`. */
export function FormDialog({ action, danger, disabled, busy, aside, ...dialog }: FormDialogProps) {
  const footer = (
    <>
      <div className="grow">{aside}</div>
      <Button onClick={closeDialog}>Cancel</Button>
      <Button type="submit" variant={danger ? "danger" : "primary"} disabled={disabled} busy={busy}>
        {action}
      </Button>
    </>
  );
  return <Dialog {...dialog} footer={footer} />;
}

interface ConfirmProps {
  title: string;
  /** The confirming button's text: a verb. */
  action: string;
  danger?: boolean;
  onConfirm: () => Promise<unknown>;
  children: ReactNode;
}

/** Asks before something that cannot be undone, and stays open to show a failure. */
export function ConfirmDialog({ onConfirm, children, ...dialog }: ConfirmProps) {
  const confirm = useMutation({ mutationFn: onConfirm, onSuccess: closeDialog });
  return (
    <FormDialog {...dialog} busy={confirm.isPending} error={confirm.error} onSubmit={() => confirm.mutate()}>
      <div>{children}</div>
    </FormDialog>
  );
}
