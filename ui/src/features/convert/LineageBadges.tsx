import { Link2, RefreshCw, TriangleAlert } from "lucide-react";
import { useCall } from "../../api";
import type { Row } from "../../bindings";
import { Badge, plural } from "../../kit";
import { useProject } from "../../shell";

/** Marks a definition whose source has changed or whose copies allow more, and counts the files that are folded under it. */
export function LineageBadges({ row }: { row: Row }) {
  const marks = useCall("lineages", { project: useProject() }).data?.marks[row.sourcePath];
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
      {marks.folded > 0 && (
        <Badge icon={Link2} title={folded}>
          {marks.folded}
          <span className="visually-hidden"> in other tools</span>
        </Badge>
      )}
    </>
  );
}
