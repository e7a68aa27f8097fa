import { Download, X } from "lucide-react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { useCall } from "../../api";
import { Button, IconButton, Notice, plural } from "../../kit";
import { useProject } from "../../shell";
import { openImportOfFound } from "./openers";

const useDismissed = create(
  persist(() => ({ projects: [] as string[] }), { name: "found-agents-dismissed" }),
);

/** Offers other tools' agents until the user imports some, or says no. */
export function FoundAgents() {
  const project = useProject();
  const { projects } = useDismissed();
  const lineages = useCall("lineages", { project }).data;
  if (!lineages?.importable || lineages.imported > 0 || projects.includes(project)) return null;
  const dismiss = () => useDismissed.setState({ projects: [...projects, project] });
  return (
    <Notice
      tone="accent"
      icon={Download}
      title={`${plural(lineages.importable, "agent")} found in other tools`}
      actions={
        <>
          <Button small variant="primary" onClick={openImportOfFound}>
            Import all…
          </Button>
          <IconButton small icon={X} label="Not now" onClick={dismiss} />
        </>
      }
    >
      Import to switch them per project and export them anywhere.
    </Notice>
  );
}
