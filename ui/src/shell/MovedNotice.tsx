import { FolderSearch, X } from "lucide-react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { useCall } from "../api";
import { Button, IconButton, Notice, visible } from "../kit";
import { fromHome, locate, relink, useProjects } from "./project";

const useDismissed = create(persist(() => ({ paths: [] as string[] }), { name: "dismissed-moves" }));

/** Says that the project's folder is gone, or that its settings are still recorded under an earlier path. */
export function MovedNotice() {
  const { browsed, home } = useProjects();
  const dismissed = useDismissed((state) => state.paths);
  const whereabouts = useCall("whereabouts", { project: browsed }).data;
  if (whereabouts?.state === "gone") {
    return (
      <Notice
        tone="warning"
        title="This project’s folder was moved or deleted"
        actions={
          <Button small icon={FolderSearch} onClick={() => locate(browsed)}>
            Locate it…
          </Button>
        }
      />
    );
  }
  if (whereabouts?.state !== "moved" || dismissed.includes(whereabouts.from)) return null;
  const { from } = whereabouts;
  const dismiss = () => useDismissed.setState({ paths: [...dismissed, from] });
  return (
    <Notice
      tone="info"
      title={`This project was moved here from ${visible(fromHome(from, home))}`}
      actions={
        <>
          <Button small onClick={() => relink(from, browsed)}>
            Bring its settings and history along
          </Button>
          <IconButton small icon={X} label="Start afresh" onClick={dismiss} />
        </>
      }
    />
  );
}
