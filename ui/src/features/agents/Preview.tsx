/** One agent: what can be done with it, what is wrong with it, what it competes with, and its file. */

import { keepPreviousData } from "@tanstack/react-query";
import { Ellipsis, FileX } from "lucide-react";
import { useEffect, useState } from "react";
import { useCall } from "../../api";
import type { RenderedPreview, Row } from "../../bindings";
import {
  Await,
  Button,
  Diagnostics,
  describeError,
  EmptyState,
  IconButton,
  Menu,
  Notice,
  PaneBody,
  PaneHeader,
  Section,
  Segmented,
  visible,
} from "../../kit";
import { contributions, scopeLabel, sourceLabel, useProject, useShortPath } from "../../shell";
import { actionsFor } from "../../shell/commands";
import { Slot } from "../../shell/Slot";
import { type AgentRef, select, useSelection } from "../../shell/selection";
import { AgentSwitch } from "../switches/AgentSwitch";
import { ActionItems } from "./ActionItems";
import { StateBadges } from "./AgentRow";
import { FILE_VIEWS, FileText } from "./FileText";
import { Facts, Loadings } from "./Loadings";
import { AgentLinks, SimilarAgents } from "./relatives";

export function Preview({ agent }: { agent: AgentRef }) {
  const query = useCall(
    "preview",
    { project: useProject(), ...agent },
    { placeholderData: keepPreviousData },
  );
  const isCurrent = useSelection((state) => state.current === agent) && !query.isPlaceholderData;
  const row = query.isSuccess ? query.data.row : undefined;
  // Menus and shortcuts act on the row as it is now, and on nothing once its file is gone.
  useEffect(() => {
    if (!isCurrent) return;
    // Selecting it again follows a file that was renamed.
    if (row) select(row);
    else useSelection.setState({ rows: [] });
  }, [isCurrent, row]);
  if (describeError(query.error).code === "not-found") return <Gone />;
  return <Await query={query}>{(preview) => <Agent preview={preview} />}</Await>;
}

function Gone() {
  return (
    <EmptyState icon={FileX} title="This agent is no longer here">
      Its file was moved or deleted.
    </EmptyState>
  );
}

function Agent({ preview }: { preview: RenderedPreview }) {
  const { row, shadowed } = preview;
  const [view, setView] = useState(FILE_VIEWS[0].value);
  const shortPath = useShortPath();
  return (
    <>
      <Header row={row} />
      <PaneBody padded key={row.sourcePath} className="preview">
        <div className="stack">
          {row.description && <p className="preview-description">{visible(row.description)}</p>}
          <div className="row wrap muted small">
            <StateBadges row={row} />
            {sourceLabel(row)}
            {row.actions.includes("open-file") && (
              <span className="mono preview-path" title={row.sourcePath}>
                {visible(shortPath(row.sourcePath))}
              </span>
            )}
          </div>
        </div>
        <Facts row={row} />
        <Loadings row={row} loadings={preview.loadings} />
        <Problems preview={preview} />
        <Slot of={contributions("previewSections")} props={{ row }} />
        {shadowed.length > 0 && (
          <Section title="Shadows">
            <AgentLinks
              links={shadowed.map(({ sourcePath, scope }) => ({
                sourcePath,
                title: shortPath(sourcePath),
                source: scopeLabel(scope),
              }))}
            />
          </Section>
        )}
        <SimilarAgents
          row={row}
          except={[row.shadowedBy, ...[...shadowed, ...preview.loadings].map((place) => place.sourcePath)]}
        />
        {preview.source && (
          <Section
            title="File"
            actions={<Segmented label="Show the file" options={FILE_VIEWS} value={view} onChange={setView} />}
          >
            {preview.truncated && (
              <Notice tone="warning">The file is over 1 MiB, and only its start is shown.</Notice>
            )}
            <FileText preview={preview} view={view} />
          </Section>
        )}
      </PaneBody>
    </>
  );
}

function Header({ row }: { row: Row }) {
  const actions = actionsFor([row]);
  const others = actions.filter((action) => !action.primary);
  return (
    <PaneHeader>
      <div className="preview-title row grow">
        <h2 className="preview-name truncate" title={visible(row.name)}>
          {visible(row.name)}
        </h2>
        <AgentSwitch agent={row} />
      </div>
      {actions
        .filter((action) => action.primary)
        .map(({ title, icon, run }) => (
          <Button
            key={title}
            className="preview-action"
            icon={icon}
            aria-label={title}
            title={title}
            onClick={run}
          >
            <span>{title}</span>
          </Button>
        ))}
      <Menu trigger={<IconButton icon={Ellipsis} label="More actions" />}>
        <ActionItems actions={others} />
      </Menu>
    </PaneHeader>
  );
}

function Problems({ preview: { row, diagnostics, shadowed } }: { preview: RenderedPreview }) {
  if (diagnostics.length === 0) return null;
  const blocksName = !row.valid && shadowed.length > 0;
  return (
    <Section title={row.valid ? "Problems" : "Why it is invalid"}>
      <div className="card preview-problems stack">
        <Diagnostics diagnostics={diagnostics} />
        {blocksName && (
          <p className="muted">It still holds its name, so the files that it shadows are not used either.</p>
        )}
      </div>
    </Section>
  );
}
