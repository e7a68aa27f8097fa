/** Who loads the previewed agent, or why not, and what it costs. */

import { CircleCheck, CircleSlash } from "lucide-react";
import type { Loading, Row } from "../../bindings";
import { Button, plural, Quoted, Section, timeAgo, visible } from "../../kit";
import { showAgent, toolLabel, useShortPath } from "../../shell";
import { AgentSwitch } from "../switches/AgentSwitch";

export function Loadings({ row, loadings }: { row: Row; loadings: Loading[] }) {
  if (row.scope === "collection") return null;
  // With one switch in all, the one beside the name is enough.
  const hasSeveral = loadings.filter((loading) => loading.switch).length > 1;
  return (
    <Section title={row.loadedBy.length > 0 ? "Loaded by" : "No tool loads it"}>
      <ul className="card loadings">
        {loadings.map((loading) => (
          <li
            key={`${loading.tool} ${loading.sourcePath}`}
            className="row"
            data-tone={loading.whyNot ? "neutral" : "success"}
          >
            {loading.whyNot ? <CircleSlash /> : <CircleCheck />}
            <div className="grow">
              <strong>{toolLabel(loading.tool)}</strong>
              <Explanation row={row} loading={loading} />
            </div>
            {row.shadowedBy && loading.sourcePath === row.sourcePath && !loading.borrowedFrom && (
              <Button small onClick={() => showAgent({ sourcePath: row.shadowedBy ?? "", name: row.name })}>
                Show it
              </Button>
            )}
            {hasSeveral && <AgentSwitch agent={loading} label={`Enable in ${toolLabel(loading.tool)}`} />}
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Explanation({ row, loading }: { row: Row; loading: Loading }) {
  const shortPath = useShortPath();
  const { whyNot, borrowedFrom, sourcePath, switch: own } = loading;
  const sentences = [
    whyNot,
    borrowedFrom && `It reads ${toolLabel(borrowedFrom)}’s folder too, and ignores that tool’s switch.`,
    own?.state === "unsupported" && `${own.reason}.`,
  ].filter(Boolean);
  return (
    <>
      {sourcePath !== row.sourcePath && (
        <>
          {" "}
          <button type="button" className="link small" onClick={() => showAgent(loading)}>
            {visible(shortPath(sourcePath))}
          </button>
        </>
      )}
      {sentences.length > 0 && (
        <p className="muted small">
          <Quoted text={sentences.join(" ")} />
        </p>
      )}
    </>
  );
}

export function Facts({ row: { model, tokens, usage, parts, valid, writable, plugin } }: { row: Row }) {
  const shortPath = useShortPath();
  if (!valid) return null;
  return (
    <dl className="facts">
      <dt>Model</dt>
      <dd>{model ? <code>{visible(model)}</code> : "Inherited"}</dd>
      {tokens > 0 && (
        <>
          <dt>Cost</dt>
          <dd>About {plural(tokens, "token")} in each request of a tool that loads it</dd>
        </>
      )}
      {usage && (
        <>
          <dt>Use</dt>
          <dd>
            {plural(usage.calls, "call")} in the last 30 days
            {usage.lastUsed !== null && `, most recently ${timeAgo(usage.lastUsed)}`}
          </dd>
        </>
      )}
      {plugin && !writable && (
        <>
          <dt>Plugin</dt>
          <dd>{visible(plugin)}, whose files Rolecall never changes</dd>
        </>
      )}
      {parts && (
        <>
          <dt>Merged from</dt>
          <dd>
            {parts.map((path) => (
              <div key={path} className="mono">
                {visible(shortPath(path))}
              </div>
            ))}
          </dd>
        </>
      )}
    </dl>
  );
}
