/** The right pane: the preview, the actions for several rows, or what a feature has put there. */

import { Layers, MousePointerClick } from "lucide-react";
import { useEffect } from "react";
import { useCall } from "../../api";
import type { Row } from "../../bindings";
import { Button, EmptyState, Pane, plural, useSettled } from "../../kit";
import { useProject } from "../../shell";
import { Boundary } from "../../shell/Boundary";
import { actionsFor } from "../../shell/commands";
import { collapseSelection, isAgent, select, useSelection } from "../../shell/selection";
import { SEARCH_BOX, useBrowsing } from "./browsing";
import { Preview } from "./Preview";

export function DetailPane() {
  const { current, rows, detail } = useSelection();
  const agent = useSettled(current, () => document.activeElement?.id === SEARCH_BOX);
  if (detail) return <Boundary key="detail">{detail}</Boundary>;
  return (
    <Pane label="Preview">
      {rows.length > 1 ? (
        <Several rows={rows} />
      ) : current ? (
        <Boundary>{agent && <Preview agent={agent} />}</Boundary>
      ) : (
        <EmptyState icon={MousePointerClick} title="No agent selected">
          Choose one from the list to read it.
        </EmptyState>
      )}
    </Pane>
  );
}

function Several({ rows }: { rows: Row[] }) {
  useListedRowsOnly(rows);
  const actions = actionsFor(rows).map(({ title, label, icon, run }) => (
    <Button key={title} icon={icon} onClick={run}>
      {label}
    </Button>
  ));
  return (
    <EmptyState
      icon={Layers}
      tone="accent"
      title={`${plural(rows.length, "agent")} selected`}
      actions={actions}
    />
  );
}

/** Keeps the selected rows current, and drops any that a change has taken out of the list. */
function useListedRowsOnly(rows: Row[]) {
  const listing = useBrowsing();
  const agents = rows.map(({ sourcePath, name }): [string, string] => [sourcePath, name]);
  const listed = useCall("find_agents", { project: useProject(), listing, agents }, { gcTime: 0 }).data;
  useEffect(() => {
    if (!listed) return;
    const { current, anchor } = useSelection.getState();
    const row = listed.find((row) => isAgent(row, current)) ?? listed[0];
    if (row) select(row, listed, anchor);
    else collapseSelection();
  }, [listed]);
}
