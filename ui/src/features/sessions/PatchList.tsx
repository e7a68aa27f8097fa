import { Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { RecordedFinding, RecordedPatch } from "../../bindings";
import { Button, Paged, PaneBody, Patch, toast, visible } from "../../kit";
import "./sessions.css";

/** A longer diff, such as one of a lockfile, is drawn only when it is asked for. */
const LONG_DIFF = 20_000;

interface PatchListProps {
  patches: RecordedPatch[];
  findings: RecordedFinding[];
  /** Each patch's button, or its state. */
  children: (patch: RecordedPatch) => ReactNode;
}

/** The patches that a run or a session has recorded. It fills a `Pane`. */
export function PatchList({ patches, findings, children }: PatchListProps) {
  return (
    <PaneBody padded>
      <div className="patches stack">
        <Paged items={patches}>
          {(patch) => (
            <PatchCard key={patch.id} patch={patch} findings={findings}>
              {children(patch)}
            </PatchCard>
          )}
        </Paged>
      </div>
    </PaneBody>
  );
}

export function CopyButton({ patch }: { patch: RecordedPatch }) {
  const copy = () => navigator.clipboard.writeText(patch.diff).then(() => toast("Copied the diff"));
  return (
    <Button small icon={Copy} onClick={copy}>
      Copy the diff
    </Button>
  );
}

interface PatchCardProps {
  patch: RecordedPatch;
  findings: RecordedFinding[];
  children: ReactNode;
}

function PatchCard({ patch: { id, summary, diff }, findings, children }: PatchCardProps) {
  const [isShown, setShown] = useState(diff.length < LONG_DIFF);
  const fixed = findings.filter(({ patchedBy }) => patchedBy.includes(id)).map(({ title }) => title);
  return (
    <article className="patch stack" aria-label={id}>
      <div className="row">
        <div className="grow">
          <h3>{visible(summary)}</h3>
          <p className="muted small">
            {visible(fixed.length > 0 ? `${id} · Fixes: ${fixed.join("; ")}` : id)}
          </p>
        </div>
        {children}
      </div>
      {isShown ? <Patch text={diff} /> : <Button onClick={() => setShown(true)}>Show this long diff</Button>}
    </article>
  );
}
