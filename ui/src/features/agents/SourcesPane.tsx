/** The left pane: states, sources and folders, each a filter with its count. */

import {
  Blocks,
  CircleAlert,
  CircleCheck,
  FolderGit2,
  House,
  Layers2,
  Library,
  type LucideIcon,
  SquareTerminal,
  ToggleLeft,
} from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { useCall } from "../../api";
import type { Overview, RowGroup } from "../../bindings";
import { grouped, ListItem, Pane } from "../../kit";
import { contributions, useProject } from "../../shell";
import { Slot } from "../../shell/Slot";
import { useBrowsing } from "./browsing";
import { FolderTree } from "./FolderTree";

const ICONS: Record<string, LucideIcon> = {
  "All agents": Library,
  Effective: CircleCheck,
  Disabled: ToggleLeft,
  Shadowed: Layers2,
  Invalid: CircleAlert,
  Project: FolderGit2,
  User: House,
  "Built-in": Blocks,
};

export function SourcesPane() {
  const overview = useCall("overview", { project: useProject() }).data;
  useEffect(() => overview && dropVanishedFilter(overview), [overview]);
  return (
    <Pane label="Sources and folders" sunken>
      {overview && (
        <div className="pane-body sources">
          <Groups groups={overview.states} />
          <Heading>Sources</Heading>
          <Groups groups={overview.sources} />
          {overview.tools.length > 0 && <Heading>Other tools</Heading>}
          <Groups groups={overview.tools} />
          <Slot of={contributions("sidebarSections")} props={{}} />
          <Heading>Folders</Heading>
          <FolderTree folders={overview.folders} />
        </div>
      )}
    </Pane>
  );
}

function Heading({ children }: { children: ReactNode }) {
  return <h2 className="section-title">{children}</h2>;
}

function Groups({ groups }: { groups: RowGroup[] }) {
  const current = useBrowsing((state) => state.filter);
  return groups.map(({ title, filter, count }) => (
    <ListItem
      key={filter}
      icon={ICONS[title] ?? SquareTerminal}
      selected={filter === current}
      end={grouped(count)}
      onClick={() => useBrowsing.setState({ filter })}
    >
      {title}
    </ListItem>
  ));
}

/** A filter that is no longer listed would empty the list with nothing on screen to say why. */
function dropVanishedFilter({ states, sources, tools, folders }: Overview) {
  const { filter } = useBrowsing.getState();
  const isListed = [states, sources, tools, folders].flat().some((group) => group.filter === filter);
  if (!isListed) useBrowsing.setState({ filter: "" });
}
