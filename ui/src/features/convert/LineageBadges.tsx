import { Link2, Pencil, RefreshCw, TriangleAlert } from "lucide-react";
import { useCall } from "../../api";
import type { Marks, Row } from "../../bindings";
import { Badge, plural } from "../../kit";
import { useProject } from "../../shell";
import { updateCopies } from "./copies";
import "./badges.css";

/** Marks an agent whose source has changed or whose copies are not in step, and counts its files in other tools. */
export function LineageBadges({ row }: { row: Row }) {
  const marks = useCall("lineages", { project: useProject() }).data?.marks[row.reference];
  if (!marks) return null;
  const folded = `${plural(marks.folded, "file")} in other tools`;
  return (
    <>
      {marks.sourceChanged && (
        <Badge tone="info" icon={RefreshCw} title="The file that it was imported from has changed">
          Source changed
        </Badge>
      )}
      <CopiesBadge marks={marks} reference={row.reference} />
      {marks.folded > 0 && (
        <Badge icon={Link2} title={folded}>
          {marks.folded}
          <span className="visually-hidden"> in other tools</span>
        </Badge>
      )}
    </>
  );
}

/** A row has room for one state of its copies, so it shows the gravest. A click mends it, or asks how to. */
function CopiesBadge({ marks, reference }: { marks: Marks; reference: string }) {
  const state = gravestState(marks);
  if (!state) return null;
  return (
    <button
      type="button"
      className="badge badge-button"
      data-tone={state.tone}
      title="Bring its copies in other tools up to date"
      // The list is one tab stop, and the preview has the same button.
      tabIndex={-1}
      onClick={(event) => {
        event.stopPropagation();
        updateCopies(reference);
      }}
    >
      <state.icon />
      {state.label}
    </button>
  );
}

function gravestState({ wider, edited, behind }: Marks) {
  if (wider > 0)
    return { tone: "warning", icon: TriangleAlert, label: wider > 1 ? "Wider copies" : "Wider copy" };
  if (edited > 0)
    return { tone: "warning", icon: Pencil, label: edited > 1 ? "Copies edited" : "Copy edited" };
  if (behind === 0) return undefined;
  return { tone: "info", icon: RefreshCw, label: behind > 1 ? `${behind} copies behind` : "Copy behind" };
}
