import { RefreshCw, TriangleAlert } from "lucide-react";
import { useCall } from "../../api";
import type { Relation, Row } from "../../bindings";
import { Button, Notice, openDialog, Section, visible } from "../../kit";
import { formatLabel, showAgent, useProject, useShortPath } from "../../shell";
import { openExport, RefreshDialog } from "./openers";

const RELATIONS: Record<Relation, string> = {
  source: "Source",
  "changed-source": "Source, changed",
  "missing-source": "Source, missing",
  export: "Export",
  "edited-export": "Export, edited",
};

/** The previewed definition's source and exports. */
export default function Relatives({ row }: { row: Row }) {
  const shortPath = useShortPath();
  const relatives = useCall("relatives", { project: useProject(), sourcePath: row.sourcePath }).data ?? [];
  if (relatives.length === 0) return null;
  const refresh = () => openDialog(<RefreshDialog name={row.name} scope={row.scope} />);
  const wider = relatives.filter(({ gains }) => gains.length > 0);
  const narrow = () => {
    // One export covers one scope.
    const scope = wider[0]?.scope;
    const targets = wider.filter((copy) => copy.scope === scope).map(({ tool }) => tool);
    openExport([row.name], targets, scope);
  };
  return (
    <>
      {wider.length > 0 && (
        <Notice
          tone="warning"
          icon={TriangleAlert}
          title="Its copies allow more than it does"
          actions={
            <Button small onClick={narrow}>
              Narrow…
            </Button>
          }
        >
          {wider
            .map(({ tool, gains }) => `${formatLabel(tool)} allows ${visible(gains.join(", "))}.`)
            .join(" ")}
        </Notice>
      )}
      {relatives.some(({ relation }) => relation === "changed-source") && (
        <Notice
          tone="info"
          icon={RefreshCw}
          title="Its source has changed since the import"
          actions={
            <Button small onClick={refresh}>
              Refresh…
            </Button>
          }
        />
      )}
      <Section title="In other tools">
        <ul className="card agent-links relatives">
          {relatives.map(({ tool, path, rowName, relation, gains }) => (
            <li key={`${relation} ${path}`}>
              <button
                type="button"
                className="row"
                title={path}
                disabled={rowName === undefined}
                onClick={() => showAgent({ sourcePath: path, name: rowName })}
              >
                <span>{formatLabel(tool)}</span>
                <span className="grow truncate muted small">{visible(shortPath(path))}</span>
                <span className="count">
                  {RELATIONS[relation]}
                  {gains.length > 0 && ", wider"}
                </span>
              </button>
            </li>
          ))}
        </ul>
      </Section>
    </>
  );
}
