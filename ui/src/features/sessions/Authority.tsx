import type { ReactNode } from "react";
import { useCall } from "../../api";
import type { Effective, Limiter, Session } from "../../bindings";
import { Await, Badge, PaneBody, plural, Section, visible } from "../../kit";
import { choiceLabel } from "../../shell";

interface Row {
  label: string;
  unset: string;
  /** Puts one of its values into words. A name is shown as it is. */
  describe?: (value: string) => string;
}

const FIELDS: Record<keyof Effective, Row> = {
  runtime: { label: "Runtime", unset: "Chosen at the first message", describe: choiceLabel },
  model: { label: "Model", unset: "The runtime’s choice" },
  reasoning: { label: "Reasoning", unset: "The runtime’s choice", describe: choiceLabel },
  tools: { label: "Tools", unset: "Unrestricted" },
  skills: { label: "Skills", unset: "Unrestricted" },
  mcpServers: { label: "MCP servers", unset: "Unrestricted" },
  authorizationMode: { label: "Approvals", unset: "", describe: choiceLabel },
  workspace: { label: "Workspace", unset: "", describe: choiceLabel },
  maxIterations: { label: "Iterations", unset: "No limit" },
  timeout: {
    label: "Time limit",
    unset: "No limit",
    describe: (ms) => plural(Math.ceil(Number(ms) / 1000), "second"),
  },
  sessionCapabilities: { label: "Other sessions", unset: "" },
};

const LIMITERS: Record<Limiter, string> = {
  parent: "its parent",
  settings: "the settings",
  definition: "the agent",
  option: "your options",
  role: "its role",
};

type Asked = Partial<Record<keyof Effective, string | number | string[] | null>>;

/** What was asked for a session, what it was granted, and who cut the rest. */
export function Authority({ project, id }: { project: string; id: string }) {
  return (
    <Await query={useCall("session", { project, id })}>
      {(session) => (
        <PaneBody padded className="stack session-sections">
          <Grants session={session} />
          <Facts session={session} />
        </PaneBody>
      )}
    </Await>
  );
}

function Grants({ session }: { session: Session }) {
  const [definition, launch]: Asked[] = [session.definition ?? {}, session.requested];
  return (
    <table className="table authority">
      <thead>
        <tr>
          <td />
          <th>The agent asked</th>
          <th>You asked</th>
          <th>Granted</th>
        </tr>
      </thead>
      <tbody>
        {(Object.keys(FIELDS) as (keyof Effective)[]).map((key) => (
          <tr key={key}>
            <th scope="row">{FIELDS[key].label}</th>
            <Cell field={key} value={definition?.[key]} unset="–" />
            <Cell field={key} value={launch?.[key]} unset="–" />
            <Cell field={key} value={session.effective[key]} unset={FIELDS[key].unset}>
              {session.cut
                .filter((cut) => cut.field === key)
                .map(({ value, by }) => (
                  <Badge key={`${value} ${by}`} tone="warning">
                    <s>{inWords(key, value)}</s> cut by {LIMITERS[by]}
                  </Badge>
                ))}
            </Cell>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

interface CellProps {
  field: keyof Effective;
  value: Asked["tools"];
  unset: string;
  children?: ReactNode;
}

function Cell({ field, value, unset, children }: CellProps) {
  const items = [...new Set([value ?? []].flat().map(String))];
  return (
    <td>
      <div className="row wrap">
        {items.length === 0 && <span className="muted">{Array.isArray(value) ? "None" : unset}</span>}
        {items.map((item) => (
          <Badge key={item}>{inWords(field, item)}</Badge>
        ))}
        {children}
      </div>
    </td>
  );
}

function inWords(field: keyof Effective, value: string) {
  return FIELDS[field].describe?.(value) ?? visible(value);
}

function Facts({ session: { id, directory, worktree, offered } }: { session: Session }) {
  const list = (names: string[]) => names.join(", ") || "None";
  const facts = Object.entries({
    Session: id,
    Folder: directory,
    Branch: worktree?.branch,
    "Tools offered": offered && list(offered.tools),
    "Skills offered": offered && list(offered.skills),
    "Servers started": offered && list(offered.mcpServers),
  });
  return (
    <Section title="As launched">
      <dl className="facts">
        {facts.flatMap(([label, value]) =>
          value
            ? [
                <dt key={label}>{label}</dt>,
                <dd key={`${label} value`} className="mono">
                  {visible(value)}
                </dd>,
              ]
            : [],
        )}
      </dl>
    </Section>
  );
}
