import { Link2, Pencil, RefreshCw, TriangleAlert } from "lucide-react";
import { useCall } from "../../api";
import type { Row } from "../../bindings";
import { Badge, plural } from "../../kit";
import { useProject } from "../../shell";
import { updateCopies } from "./copies";
import "./badges.css";

/** Marks an agent whose source has changed or whose copies are not in step, and counts the files that are folded under it. */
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
      {marks.wider > 0 && (
        <Badge tone="warning" icon={TriangleAlert} title="A copy in another tool allows more than this agent">
          {marks.wider > 1 ? "Wider copies" : "Wider copy"}
        </Badge>
      )}
      {marks.behind > 0 && (
        <button
          type="button"
          className="badge badge-button"
          data-tone="info"
          title="Bring its copies in other tools up to date"
          // The list is one tab stop, and the preview has the same button.
          tabIndex={-1}
          onClick={(event) => {
            event.stopPropagation();
            updateCopies(row.reference);
          }}
        >
          <RefreshCw />
          {marks.behind > 1 ? `${marks.behind} copies behind` : "Copy behind"}
        </button>
      )}
      {marks.edited > 0 && (
        <Badge tone="warning" icon={Pencil} title="A copy in another tool was edited by hand">
          {marks.edited > 1 ? "Copies edited" : "Copy edited"}
        </Badge>
      )}
      {marks.folded > 0 && (
        <Badge icon={Link2} title={folded}>
          {marks.folded}
          <span className="visually-hidden"> in other tools</span>
        </Badge>
      )}
    </>
  );
}
