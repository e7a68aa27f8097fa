/** The left pane: the user's tools, then places, plugins, states and folders, each a filter with its count. */

import {
  Blocks,
  ChevronDown,
  CircleAlert,
  CircleSlash,
  FolderGit2,
  House,
  Layers2,
  Library,
  type LucideIcon,
  Package,
  Puzzle,
  SquareTerminal,
  ToggleLeft,
} from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useCall } from "../../api";
import type { Overview, RowGroup } from "../../bindings";
import { grouped, ListItem, Pane, visible } from "../../kit";
import { contributions, useProject } from "../../shell";
import { Slot } from "../../shell/Slot";
import { useBrowsing } from "./browsing";
import { FolderTree } from "./FolderTree";

const ICONS: Record<string, LucideIcon> = {
  "All agents": Library,
  "Not loaded": CircleSlash,
  "Switched off": ToggleLeft,
  Shadowed: Layers2,
  Invalid: CircleAlert,
  Project: FolderGit2,
  User: House,
  "Built-in": Blocks,
};

/** More would push the rest of the pane out of sight. */
const MOST_PLUGINS = 4;

export function SourcesPane() {
  const overview = useCall("overview", { project: useProject() }).data;
  useEffect(() => overview && dropVanishedFilter(overview), [overview]);
  return (
    <Pane label="Tools and folders" sunken>
      {overview && (
        <div className="pane-body sources">
          <Groups groups={[overview.all]} />
          <Heading>Tools</Heading>
          <Groups groups={overview.tools} icon={SquareTerminal} />
          <Heading>Sources</Heading>
          <Groups groups={overview.places} />
          <Plugins plugins={overview.plugins} />
          {overview.states.length > 0 && <Heading>State</Heading>}
          <Groups groups={overview.states} />
          {overview.collections.length > 0 && <Heading>Collections</Heading>}
          <Groups groups={overview.collections} icon={Package} />
          <Slot of={contributions("sidebarSections")} props={{}} />
          <Heading>Folders</Heading>
          <FolderTree folders={overview.folders} />
        </div>
      )}
    </Pane>
  );
}

function Plugins({ plugins }: { plugins: RowGroup[] }) {
  const [isOpen, setOpen] = useState(false);
  const current = useBrowsing((state) => state.filter);
  const shown = plugins.filter(({ filter }, index) => isOpen || index < MOST_PLUGINS || filter === current);
  return (
    <>
      <Groups groups={shown} icon={Puzzle} />
      {shown.length < plugins.length && (
        <ListItem icon={ChevronDown} onClick={() => setOpen(true)}>
          <span className="muted">All {grouped(plugins.length)} plugins</span>
        </ListItem>
      )}
    </>
  );
}

function Heading({ children }: { children: ReactNode }) {
  return <h2 className="section-title">{children}</h2>;
}

function Groups({ groups, icon }: { groups: RowGroup[]; icon?: LucideIcon }) {
  const current = useBrowsing((state) => state.filter);
  return groups.map(({ title, filter, count }) => (
    <ListItem
      key={filter}
      icon={icon ?? ICONS[title]}
      selected={filter === current}
      end={grouped(count)}
      onClick={() => useBrowsing.setState({ filter })}
    >
      {visible(title)}
    </ListItem>
  ));
}

/** A filter that is no longer listed would empty the list with nothing on screen to say why. */
function dropVanishedFilter({ all, tools, places, plugins, collections, states, folders }: Overview) {
  const { filter } = useBrowsing.getState();
  const isListed = [all, tools, places, plugins, collections, states, folders]
    .flat()
    .some((group) => group.filter === filter);
  if (!isListed) useBrowsing.setState({ filter: "" });
}
