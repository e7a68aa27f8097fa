import { FileQuestion } from "lucide-react";
import { useCall } from "../../api";
import type { Drift } from "../../bindings";
import { Await, Diff, EmptyState, Notice, PaneBody, Quoted, Section, visible } from "../../kit";
import { useShortPath } from "../../shell";

/** The agent that a session keeps, beside what its name means today. */
export function SnapshotTab({ project, id }: { project: string; id: string }) {
  return (
    <Await query={useCall("session_drift", { project, id })}>
      {(drift) =>
        drift ? (
          <Comparison drift={drift} />
        ) : (
          <EmptyState icon={FileQuestion} title="No agent">
            This session began without one, so it has the runtime’s own instructions.
          </EmptyState>
        )
      }
    </Await>
  );
}

function Comparison({ drift: { then, now, problem } }: { drift: Drift }) {
  const shortPath = useShortPath();
  const changed = now && now.text !== then.text;
  const versions = [
    { title: "Snapshot", version: then },
    { title: "Today", version: changed ? now : null },
  ];
  return (
    <PaneBody padded className="stack session-sections">
      {problem && (
        <Notice tone="warning" title="This agent can no longer be started">
          <Quoted text={problem} />. This session keeps its snapshot.
        </Notice>
      )}
      {now && !changed && (
        <Notice tone="success" title="The agent has not changed since this session began" />
      )}
      {changed && (
        <>
          <Notice tone="info" title="The agent has changed since this session began">
            This session keeps its snapshot.{!problem && " New sessions get today’s."}
          </Notice>
          <Diff before={then.text} after={now.text} />
        </>
      )}
      <div className="side-by-side">
        {versions.map(
          ({ title, version }) =>
            version && (
              <Section key={title} title={title}>
                <p className="truncate mono muted small">{visible(shortPath(version.sourcePath))}</p>
                <pre className="code">{visible(version.text)}</pre>
              </Section>
            ),
        )}
      </div>
    </PaneBody>
  );
}
