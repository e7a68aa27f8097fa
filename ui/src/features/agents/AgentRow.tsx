// biome-ignore-all lint/a11y/useSemanticElements: a table's rows cannot be placed one by one.
// biome-ignore-all lint/a11y/useFocusableInteractive: the list keeps the focus and names its active row.
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the list handles the keys.

import { CircleAlert, CircleSlash, Folder, Sparkles, TriangleAlert } from "lucide-react";
import { type DragEvent, type MouseEvent, memo } from "react";
import type { Hit, NotLoaded, Part, Row } from "../../bindings";
import { AccessBadge, Badge, plural, Quoted, visible } from "../../kit";
import { contributions, sourceLabel } from "../../shell";
import { Slot } from "../../shell/Slot";
import { AgentSwitch } from "../switches/AgentSwitch";
import { toolNames } from "../switches/switching";
import { Alternatives } from "./Alternatives";
import { DRAGGED_ROWS } from "./FolderTree";
import type { PickMode } from "./usePicking";

export const ROW_HEIGHT = 74;

interface AgentRowProps {
  hit: Hit;
  position: number;
  isSelected: boolean;
  /** Whether the keyboard is on it. */
  isCurrent: boolean;
  pick: (position: number, row: Row, mode: PickMode) => void;
}

export const AgentRow = memo(function AgentRow({
  hit,
  position,
  isSelected,
  isCurrent,
  pick,
}: AgentRowProps) {
  const { row } = hit;
  const onClick = (event: MouseEvent) =>
    pick(position, row, event.shiftKey ? "range" : event.ctrlKey || event.metaKey ? "toggle" : "one");
  const includeInSelection = () => isSelected || pick(position, row, "one");
  const onDragStart = (event: DragEvent) => {
    includeInSelection();
    event.dataTransfer.setData(DRAGGED_ROWS, row.name);
    event.dataTransfer.effectAllowed = "move";
  };
  return (
    <div
      id={`agent-${position}`}
      role="row"
      className="agent-row"
      style={{ top: position * ROW_HEIGHT, height: ROW_HEIGHT }}
      aria-rowindex={position + 1}
      aria-selected={isSelected}
      data-current={isCurrent}
      data-name={row.name}
      data-inactive={row.loadedBy.length === 0 && row.scope !== "collection" ? "" : undefined}
      draggable={row.actions.includes("move")}
      onClick={onClick}
      onContextMenu={includeInSelection}
      onDragStart={onDragStart}
    >
      <div role="gridcell" className="grow">
        <div className="agent-heading">
          <div className="agent-name truncate">
            <Highlighted parts={hit.name} />
          </div>
          <div className="agent-facts truncate">{facts(row)}</div>
        </div>
        <div className="agent-description truncate">
          {row.description ? (
            <Highlighted parts={hit.description} />
          ) : (
            <Quoted text={row.diagnostic?.message ?? "No description"} />
          )}
        </div>
        <div className="agent-marks row">
          <StateBadges row={row} />
          {hit.related && (
            <Badge tone="accent" icon={Sparkles} title="Found by meaning: it shares no word with your search">
              Related
            </Badge>
          )}
          {hit.alternatives.length > 0 && (
            <Alternatives
              rows={hit.alternatives}
              isTabStop={isCurrent}
              onChoose={(alternative) => pick(position, alternative, "one")}
            />
          )}
          <Slot of={contributions("rowBadges")} props={{ row }} />
          <span className="truncate" title={sourceLabel(row)}>
            {sourceLabel(row)}
          </span>
          {row.folder && (
            <span className="agent-folder row">
              <Folder />
              <span className="truncate">{visible(row.folder)}</span>
            </span>
          )}
        </div>
      </div>
      {row.switch && (
        <div role="gridcell">
          <AgentSwitch agent={row} tabIndex={-1} />
        </div>
      )}
    </div>
  );
});

/** Its model, what it adds to each request, and how often it was called. */
function facts({ model, tokens, loadedBy, scope, usage }: Row) {
  const hasCost = loadedBy.length > 0 || scope === "collection";
  const all = [
    model?.split("/").at(-1),
    hasCost && plural(tokens, "token"),
    usage && plural(usage.calls, "call"),
  ];
  return visible(all.filter(Boolean).join(" · "));
}

/** The switch says that an agent is off, and its Invalid badge that it is broken. */
const NOT_LOADED: Partial<Record<NotLoaded, string>> = {
  shadowed: "Shadowed",
  "plugin-off": "Plugin is off",
  "not-offered": "Not offered",
};

function LoadBadge({ row: { notLoaded, loadedBy, valid, switch: own } }: { row: Row }) {
  if (own?.state === "off" && loadedBy.length > 0) {
    return (
      <Badge tone="warning" title={`It is switched off, but still loaded by ${toolNames(loadedBy)}`}>
        Still loaded
      </Badge>
    );
  }
  if (notLoaded === "not-installed") return null;
  if (!notLoaded || loadedBy.length > 0 || notLoaded === "off" || (notLoaded === "refused" && !valid))
    return null;
  return <Badge icon={CircleSlash}>{NOT_LOADED[notLoaded] ?? "Not loaded"}</Badge>;
}

export function StateBadges({ row }: { row: Row }) {
  const problem = row.diagnostic?.message;
  return (
    <>
      {row.valid ? (
        <AccessBadge access={row.access} />
      ) : (
        <Badge tone="danger" icon={CircleAlert} title={problem}>
          Invalid
        </Badge>
      )}
      {row.valid && problem && (
        <Badge tone="warning" icon={TriangleAlert} title={problem} terse>
          Warning
        </Badge>
      )}
      <LoadBadge row={row} />
    </>
  );
}

function Highlighted({ parts }: { parts: Part[] }) {
  return parts.map(({ text, matched }, index) =>
    // biome-ignore lint/suspicious/noArrayIndexKey: the parts of one text never move.
    matched ? <mark key={index}>{visible(text)}</mark> : visible(text),
  );
}
