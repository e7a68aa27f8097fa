import { Toast } from "@base-ui/react/toast";
import { CircleAlert, CircleCheck, X } from "lucide-react";
import { useEffect } from "react";
import { Button, IconButton } from "./Button";
import { Quoted } from "./Quoted";
import { useWaitingMessages } from "./toasts";

/** Long enough to read the message and reach for Undo. */
const UNDO_MS = 20_000;

export default function ToastList() {
  return (
    <Toast.Provider>
      <Toast.Portal>
        <Toast.Viewport className="toasts">
          <Toasts />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}

function Toasts() {
  const { toasts, add, close } = Toast.useToastManager();
  const { waiting } = useWaitingMessages();

  useEffect(() => {
    if (!waiting?.length) return;
    useWaitingMessages.setState((now) => ({ waiting: now.waiting?.slice(waiting.length) ?? [] }));
    for (const { title, detail, undo, tone } of waiting) {
      const id = add({
        // A failure that repeats is shown once.
        ...(tone ? { id: title, type: tone, timeout: 0 } : { timeout: undo && UNDO_MS }),
        title: <Quoted text={title} />,
        description: detail && <Quoted text={detail} />,
        actionProps: undo && {
          children: "Undo",
          onClick: () => {
            close(id);
            undo();
          },
        },
      });
    }
  }, [waiting, add, close]);

  return toasts.map((item) => (
    <Toast.Root
      key={item.id}
      toast={item}
      className="toast row"
      data-tone={item.type ?? "success"}
      swipeDirection={[]}
    >
      {item.type ? <CircleAlert /> : <CircleCheck />}
      <div className="grow">
        <Toast.Title />
        <Toast.Description className="muted small" />
      </div>
      <Toast.Action render={<Button small />} />
      <IconButton small icon={X} label="Dismiss" onClick={() => close(item.id)} />
    </Toast.Root>
  ));
}
