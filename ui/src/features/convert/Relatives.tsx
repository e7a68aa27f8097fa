import { Pencil, RefreshCw, TriangleAlert } from "lucide-react";
import { useCall } from "../../api";
import type { Relation, Row } from "../../bindings";
import { Button, listed, Notice, openDialog, Section, toastError, visible } from "../../kit";
import { formatLabel, showAgent, useProject, useShortPath } from "../../shell";
import { reviewCopies, updateCopies } from "./copies";
import { RefreshDialog } from "./openers";

const RELATIONS: Record<Relation, string> = {
  source: "Source",
  "changed-source": "Source, changed",
  "missing-source": "Source, missing",
  export: "Copy, up to date",
  "outdated-export": "Copy, behind",
  "missing-export": "Copy, missing",
  "edited-export": "Copy, edited",
};

/** The previewed agent's import source and copies. */
export default function Relatives({ row }: { row: Row }) {
  const shortPath = useShortPath();
  const { reference } = row;
  const relatives = useCall("relatives", { project: useProject(), reference }).data ?? [];
  if (relatives.length === 0) return null;
  const refresh = () => openDialog(<RefreshDialog name={row.name} scope={row.scope} />);
  const wider = relatives.filter(({ gains }) => gains.length > 0);
  const review = () => reviewCopies(reference, relatives).catch(toastError);
  const toolsWith = (...relations: Relation[]) =>
    listed(relatives.filter((it) => relations.includes(it.relation)).map(({ tool }) => formatLabel(tool)));
  const behind = toolsWith("outdated-export", "missing-export");
  const edited = toolsWith("edited-export");
  return (
    <>
      {wider.length > 0 && (
        <Notice
          tone="warning"
          icon={TriangleAlert}
          title="Its copies allow more than it does"
          actions={
            <Button small onClick={review}>
              Narrow…
            </Button>
          }
        >
          {wider
            .map(({ tool, gains }) => `${formatLabel(tool)} allows ${visible(gains.join(", "))}.`)
            .join(" ")}
        </Notice>
      )}
      {behind && wider.length === 0 && (
        <Notice
          tone="info"
          icon={RefreshCw}
          title={`It is not up to date in ${behind}`}
          actions={
            <Button small onClick={() => updateCopies(reference)}>
              Update
            </Button>
          }
        />
      )}
      {edited && (
        <Notice
          tone="warning"
          icon={Pencil}
          title={`Its copy was edited by hand in ${edited}`}
          actions={
            <Button small onClick={review}>
              Settle…
            </Button>
          }
        />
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
