/** What would happen to one file: its status, what it gains or loses, and its diff. */

import { ArrowRight, Pencil } from "lucide-react";
import type { InstallItem, InstallStatus } from "../../bindings";
import { AccessBadge, Badge, Button, listed, Notice, Patch, Quoted, type Tone, visible } from "../../kit";
import { formatLabel, useShortPath } from "../../shell";

const STATUSES: Record<InstallStatus, { label: string; tone: Tone }> = {
  installed: { label: "Ready", tone: "success" },
  updated: { label: "Ready", tone: "success" },
  merged: { label: "Merges with your edits", tone: "success" },
  "up-to-date": { label: "Up to date", tone: "neutral" },
  conflict: { label: "Conflict", tone: "warning" },
  blocked: { label: "Blocked", tone: "danger" },
  gone: { label: "Gone upstream", tone: "warning" },
  removed: { label: "Removed", tone: "neutral" },
};

export function PlanItem({
  item,
  onSettle,
}: {
  item: InstallItem;
  onSettle?: (item: InstallItem) => unknown;
}) {
  const shortPath = useShortPath();
  const { label, tone } = STATUSES[item.status];
  // What a tool cannot enforce is already among the gains.
  const changes = item.fields.filter(({ cause }) => cause && cause !== "not-enforced");
  const settle = item.canEdit && onSettle && (
    <Button icon={Pencil} onClick={() => onSettle(item)}>
      Open in the editor
    </Button>
  );
  return (
    <article className="card stack install-item">
      <div className="row wrap">
        <h3 className="truncate">{visible(item.name)}</h3>
        <Badge tone={tone}>{label}</Badge>
        <span className="grow" />
        {item.accessBefore && item.accessBefore !== item.access && (
          <>
            <AccessBadge access={item.accessBefore} />
            <ArrowRight aria-label="becomes" />
          </>
        )}
        {item.access && <AccessBadge access={item.access} />}
      </div>
      <p className="muted small">
        {item.converted ? "Converted for" : "Written for"} {formatLabel(item.target)}:{" "}
        <span className="mono">{visible(shortPath(item.destinationPath))}</span>
      </p>
      {item.diagnostics.map((reason) => (
        <Notice key={JSON.stringify(reason)} tone={tone} actions={settle}>
          <Quoted text={reason} />
        </Notice>
      ))}
      {item.fingerprint && item.gains.length > 0 && (
        <Notice tone="warning">It gains {visible(listed(item.gains))}.</Notice>
      )}
      {item.notes.map((note) => (
        <Notice key={note}>
          <Quoted text={note} />
        </Notice>
      ))}
      {changes.length > 0 && (
        <ul className="install-changes muted small">
          {changes.map(({ sourceField, detail }) => (
            <li key={JSON.stringify([sourceField, detail])}>
              <span className="mono">{visible(sourceField.replace(/^\$/, ""))}</span>:{" "}
              <Quoted text={detail} />
            </li>
          ))}
        </ul>
      )}
      {item.diff && item.status === "conflict" && <h4 className="section-title">Upstream’s change</h4>}
      {item.diff && <Patch text={item.diff} />}
    </article>
  );
}
