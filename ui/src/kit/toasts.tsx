/** Brief messages in the corner: what was done, with a way back, or what failed. */

import { Toast } from "@base-ui/react/toast";
import { CircleAlert, CircleCheck, X } from "lucide-react";
import { Button, IconButton } from "./Button";
import { describeError } from "./errors";
import { Quoted } from "./Quoted";
import { visible } from "./text";

/** Long enough to read the message and reach for Undo. */
const UNDO_MS = 20_000;

const manager = Toast.createToastManager();

export function toast(title: string, { detail, undo }: { detail?: string; undo?: () => unknown } = {}) {
  const id = manager.add({
    title: visible(title),
    description: detail && visible(detail),
    timeout: undo && UNDO_MS,
    actionProps: undo && {
      children: "Undo",
      onClick: () => {
        manager.close(id);
        undo();
      },
    },
  });
}

/** Shows a failure until it is dismissed. A rejection that nobody handles ends up here. */
export function toastError(error: unknown) {
  const { message, hint } = describeError(error);
  manager.add({
    id: message,
    type: "error",
    title: <Quoted text={message} />,
    description: hint && <Quoted text={hint} />,
    timeout: 0,
  });
}

export function Toasts() {
  return (
    <Toast.Provider toastManager={manager}>
      <Toast.Portal>
        <Toast.Viewport className="toasts">
          <ToastList />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}

function ToastList() {
  return Toast.useToastManager().toasts.map((item) => (
    <Toast.Root
      key={item.id}
      toast={item}
      className="toast row"
      data-tone={item.type === "error" ? "danger" : "success"}
      swipeDirection={[]}
    >
      {item.type === "error" ? <CircleAlert /> : <CircleCheck />}
      <div className="grow">
        <Toast.Title />
        <Toast.Description className="muted small" />
      </div>
      <Toast.Action render={<Button small />} />
      <IconButton small icon={X} label="Dismiss" onClick={() => manager.close(item.id)} />
    </Toast.Root>
  ));
}
