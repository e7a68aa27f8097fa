/** The agents that were installed from collections, for this project and for the user. */

import { useMutation } from "@tanstack/react-query";
import { Bot, CircleArrowUp, Trash2 } from "lucide-react";
import { act, useCall } from "../../api";
import type { InstalledAgent } from "../../bindings";
import {
  Badge,
  Button,
  ErrorNotice,
  IconButton,
  openDialog,
  Section,
  toast,
  toastError,
  visible,
} from "../../kit";
import { formatLabel, scopeLabel, showAgent, undoable, useProject } from "../../shell";
import { UpgradeButton } from "./Origin";
import { InstallDialog, openUpgrade, selectorOf } from "./openers";

export function Installed() {
  const { data: installed = [], error } = useCall("installed_agents", { project: useProject() });
  const checking = useMutation({ mutationFn: () => openUpgrade(), onError: toastError });
  if (error) return <ErrorNotice error={error} />;
  if (installed.length === 0) return null;
  const check = (
    <Button small icon={CircleArrowUp} busy={checking.isPending} onClick={() => checking.mutate()}>
      Check for updates
    </Button>
  );
  return (
    <Section title="Installed agents" actions={check}>
      <ul className="card">
        {installed.map((agent) => (
          <Entry key={agent.path} agent={agent} />
        ))}
      </ul>
    </Section>
  );
}

function Entry({ agent }: { agent: InstalledAgent }) {
  const project = useProject();
  const { name, tool, scope, path, collection, commit } = agent;
  const facts = [formatLabel(tool), scopeLabel(scope), `from ${collection} at ${commit.slice(0, 7)}`];

  async function uninstall() {
    const [item] = await act("uninstall_agents", { project, ...selectorOf(tool, name, scope) });
    if (item?.status === "removed") toast(`Uninstalled ${name}`, { undo: await undoable(project) });
    else toast(`${name} is still installed`, { detail: item?.diagnostics[0], tone: "danger" });
  }

  return (
    <li className="collection-entry">
      <Bot />
      <div className="grow">
        <div className="row">
          <h4 className="truncate">{visible(name)}</h4>
          {agent.edited && <Badge>Edited</Badge>}
          {agent.missing && <Badge tone="warning">File missing</Badge>}
        </div>
        <p className="truncate muted small">{visible(facts.join(" · "))}</p>
      </div>
      {agent.missing ? (
        <Button onClick={() => openDialog(<InstallDialog rows={[]} scope={scope} />)}>Restore…</Button>
      ) : (
        <>
          {agent.updateAvailable && <UpgradeButton agent={agent} />}
          <Button
            aria-label={`Show ${name} for ${formatLabel(tool)}`}
            onClick={() => showAgent({ sourcePath: path })}
          >
            Show
          </Button>
        </>
      )}
      <IconButton icon={Trash2} label={`Uninstall ${name} from ${formatLabel(tool)}`} onClick={uninstall} />
    </li>
  );
}
