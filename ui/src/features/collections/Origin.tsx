/** In a preview: where a collection's agent comes from, or which collection an installed one came from. */

import { useMutation } from "@tanstack/react-query";
import { CircleArrowUp, Package } from "lucide-react";
import { Fragment } from "react";
import { useCall } from "../../api";
import type { InstalledAgent, Row } from "../../bindings";
import { Button, listed, Notice, Section, toastError, visible } from "../../kit";
import { formatLabel, useProject } from "../../shell";
import { openUpgrade, selectorOf } from "./openers";

export function Origin({ row }: { row: Row }) {
  return row.scope === "collection" ? <InCollection row={row} /> : <FromCollection row={row} />;
}

function InCollection({ row: { reference } }: { row: Row }) {
  const origin = useCall("agent_origin", { project: useProject(), reference }).data;
  if (!origin) return null;
  const { collection, path, risks } = origin;
  const tools = new Set(
    origin.installed.filter((agent) => !agent.missing).map(({ tool }) => formatLabel(tool)),
  );
  const facts = [
    ["Reference", reference],
    ["Repository", collection.url],
    ["File", `${path} at ${collection.commit.slice(0, 7)}`],
    ["Licence", collection.license ?? "None stated"],
    ["Risks", risks.length > 0 ? `It ${listed(risks)}` : "None found"],
  ];
  return (
    <>
      {risks.length > 0 && <Notice tone="warning">Read it before you install it: it {listed(risks)}.</Notice>}
      {tools.size > 0 && <Notice tone="success">It is installed for {listed([...tools])}.</Notice>}
      <Section title="Origin">
        <dl className="facts">
          {facts.map(([label, value = ""]) => (
            <Fragment key={label}>
              <dt>{label}</dt>
              <dd>{visible(value)}</dd>
            </Fragment>
          ))}
        </dl>
      </Section>
    </>
  );
}

function FromCollection({ row }: { row: Row }) {
  const installed = useCall("installed_agents", { project: useProject() }).data;
  const agent = installed?.find(({ path }) => path === row.sourcePath);
  if (!agent) return null;
  const { collection, commit, edited, updateAvailable } = agent;
  return (
    <Notice
      tone={updateAvailable ? "info" : "neutral"}
      icon={Package}
      actions={updateAvailable && <UpgradeButton agent={agent} />}
    >
      Installed from {visible(collection)} at {commit.slice(0, 7)}
      {edited && ", and edited since"}.{updateAvailable && " There is a newer version."}
    </Notice>
  );
}

export function UpgradeButton({ agent }: { agent: InstalledAgent }) {
  const { names, scope } = selectorOf(agent.tool, agent.name, agent.scope);
  const reviewing = useMutation({ mutationFn: () => openUpgrade(names, scope), onError: toastError });
  return (
    <Button icon={CircleArrowUp} busy={reviewing.isPending} onClick={() => reviewing.mutate()}>
      Upgrade…
    </Button>
  );
}
