/** The collections that have been added, and the agents that were installed from them. */

import { useMutation } from "@tanstack/react-query";
import { Package, Plus, RefreshCw, Search, Trash2 } from "lucide-react";
import { act, useCall } from "../../api";
import type { Collection } from "../../bindings";
import {
  Await,
  Button,
  ConfirmDialog,
  IconButton,
  openDialog,
  Pane,
  PaneBody,
  PaneHeader,
  plural,
  Section,
  timeAgo,
  toast,
  toastError,
  visible,
} from "../../kit";
import { showGroup } from "../agents/browsing";
import { announce } from "./adding";
import { Installed } from "./Installed";
import { AddDialog } from "./openers";
import { WellKnown } from "./WellKnown";
import "./collections.css";

export default function CollectionsView() {
  return (
    <Pane label="Collections">
      <PaneHeader title="Collections">
        <Button icon={Plus} onClick={() => openDialog(<AddDialog />)}>
          Add a collection…
        </Button>
      </PaneHeader>
      <PaneBody padded className="collections">
        <Await query={useCall("collections", {})}>
          {(collections) => (
            <>
              <p className="muted">
                A collection is a git repository of agents. Search it, install single agents for any of your
                tools, and take their updates without losing your edits.
              </p>
              {collections.length > 0 && (
                <Section title="Your collections">
                  <ul className="card">
                    {collections.map((collection) => (
                      <Added key={collection.name} collection={collection} />
                    ))}
                  </ul>
                </Section>
              )}
              <Installed />
              <WellKnown added={collections} />
            </>
          )}
        </Await>
      </PaneBody>
    </Pane>
  );
}

function Added({ collection }: { collection: Collection }) {
  const { name, url, agents, license, ref, commit, fetchedAt } = collection;
  const updating = useMutation({
    mutationFn: () => act("update_collections", { names: [name] }),
    onSuccess: (all) => all.forEach(announce),
    onError: toastError,
  });
  const version = [ref, commit.slice(0, 7)].filter(Boolean).join(" at ");
  const facts = [
    plural(agents, "agent"),
    license ?? "No licence stated",
    version,
    `fetched ${timeAgo(fetchedAt)}`,
  ];
  return (
    <li className="collection-entry">
      <Package />
      <div className="grow">
        <h4 className="truncate">{name}</h4>
        <p className="truncate mono muted small">{visible(url)}</p>
        <p className="muted small">{visible(facts.join(" · "))}</p>
      </div>
      <Button icon={Search} aria-label={`Browse ${name}`} onClick={() => showGroup(`collection:${name}`)}>
        Browse
      </Button>
      <IconButton
        icon={RefreshCw}
        label={`Update ${name}`}
        busy={updating.isPending}
        onClick={() => updating.mutate()}
      />
      <IconButton
        icon={Trash2}
        label={`Remove ${name}`}
        onClick={() => openDialog(<RemoveDialog name={name} />)}
      />
    </li>
  );
}

function RemoveDialog({ name }: { name: string }) {
  async function remove() {
    await act("remove_collection", { name });
    toast(`Removed ${name}`);
  }
  return (
    <ConfirmDialog title={`Remove ${name}?`} action="Remove" danger onConfirm={remove}>
      The agents that you installed from it stay, and can still be upgraded.
    </ConfirmDialog>
  );
}
