/** The findings by kind, each with a button that shows its change before it is made. */

import {
  Blend,
  CircleArrowUp,
  CircleCheck,
  CircleSlash,
  Copy,
  type LucideIcon,
  Moon,
  RefreshCw,
  ShieldAlert,
  Weight,
} from "lucide-react";
import { useState } from "react";
import { call } from "../../api";
import type { FindingCode, StatusAction, StatusFinding } from "../../bindings";
import { Button, EmptyState, grouped, onDemand, openDialog, plural, Quoted, type Tone } from "../../kit";
import { currentProject, showAgent } from "../../shell";
import { showList } from "../agents/browsing";
import { openUpgrade } from "../collections/openers";
import { openSync } from "../convert/openers";
import { openEditor } from "../editor/open";
import { DeleteDialog, DisableDialog } from "./dialogs";

const FixDialog = onDemand(() => import("../problems/FixDialog"));

/** Of each kind, until more are asked for. A large collection has hundreds. */
const SHOWN_AT_FIRST = 2;
const SHOWN_MORE = 20;

const KINDS: Record<FindingCode, { title: string; icon: LucideIcon; tone: Tone }> = {
  risky: { title: "Risky", icon: ShieldAlert, tone: "danger" },
  "not-loaded": { title: "Not loaded", icon: CircleSlash, tone: "danger" },
  "out-of-sync": { title: "Out of sync", icon: RefreshCw, tone: "warning" },
  unused: { title: "Unused", icon: Moon, tone: "warning" },
  "near-duplicate": { title: "Near-duplicates", icon: Copy, tone: "info" },
  "overlapping-descriptions": { title: "Overlapping descriptions", icon: Blend, tone: "info" },
  "costly-description": { title: "Costly descriptions", icon: Weight, tone: "power" },
  "update-available": { title: "Updates", icon: CircleArrowUp, tone: "success" },
};

export function Findings({ findings }: { findings: StatusFinding[] }) {
  return (
    <section className="card panel status-findings" aria-label="Findings">
      <header className="row">
        <div className="grow">
          <h3>Findings</h3>
          <p className="muted small">Each change is shown first, and can be undone</p>
        </div>
        <strong className="figure">{grouped(findings.length)}</strong>
      </header>
      {findings.length === 0 && (
        <EmptyState icon={CircleCheck} tone="success" title="Nothing needs your attention" />
      )}
      {[...Map.groupBy(findings, ({ code }) => code)].map(([code, ofKind]) => (
        <Kind key={code} code={code} findings={ofKind} />
      ))}
    </section>
  );
}

function Kind({ code, findings }: { code: FindingCode; findings: StatusFinding[] }) {
  const { title, icon: Icon, tone } = KINDS[code];
  const [limit, setLimit] = useState(SHOWN_AT_FIRST);
  return (
    <div className="finding-kind" data-code={code}>
      <span className="finding-icon" data-tone={tone}>
        <Icon />
      </span>
      <h4>{title}</h4>
      {findings.slice(0, limit).map((finding) => (
        <Finding key={finding.references.join() + finding.message} finding={finding} />
      ))}
      {findings.length > limit && (
        <button type="button" className="link small" onClick={() => setLimit(limit + SHOWN_MORE)}>
          {grouped(findings.length - limit)} more
        </button>
      )}
    </div>
  );
}

function Finding({ finding }: { finding: StatusFinding }) {
  const { code, message, action, saves, sourcePath } = finding;
  const show =
    code === "unused" ? () => showList("is:unused") : sourcePath && (() => showAgent({ sourcePath }));
  const [label, open] = action ? review(action, saves) : [];
  return (
    <div className="status-finding">
      <p className="grow">
        <Quoted text={message} keepsCase />
      </p>
      {show && (
        <Button small variant="ghost" onClick={show}>
          Show
        </Button>
      )}
      {label && (
        <Button
          small
          onClick={open}
          title={saves > 0 ? `Saves ${plural(saves, "token")} a request` : undefined}
        >
          {label}
        </Button>
      )}
    </div>
  );
}

/** The text of an action's button, and the dialog that it opens. */
function review(action: StatusAction, saves: number): [string, () => void] {
  switch (action.type) {
    case "disable":
      return [
        "Switch off…",
        () => openDialog(<DisableDialog references={action.references} saves={saves} />),
      ];
    case "delete":
      return ["Delete…", () => openDialog(<DeleteDialog paths={action.paths} />)];
    case "edit":
      return ["Edit…", () => edit(action.path)];
    case "sync":
      return ["Sync…", () => openSync()];
    case "fix":
      return ["Fix…", () => openDialog(<FixDialog paths={action.paths} />)];
    case "upgrade":
      return ["Upgrade…", () => openUpgrade(action.names)];
  }
}

/** A file that the window's editor does not take, such as one in TOML, opens in the user's own. */
async function edit(path: string) {
  const project = currentProject();
  const { row } = await call("preview", { project, sourcePath: path });
  if (row.actions.includes("edit")) openEditor(path);
  else await call("open_externally", { project, path });
}
