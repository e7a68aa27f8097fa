/** Public collections to start from. Nothing is fetched until one is chosen. */

import { useMutation } from "@tanstack/react-query";
import { Globe } from "lucide-react";
import type { Collection } from "../../bindings";
import { Button, Section, toastError } from "../../kit";
import { addCollection } from "./adding";

const WELL_KNOWN = [
  {
    name: "wshobson",
    url: "https://github.com/wshobson/agents",
    about: "Specialists by language and field, written for Claude Code.",
  },
  {
    name: "voltagent",
    url: "https://github.com/VoltAgent/awesome-claude-code-subagents",
    about: "Agents by category, each with a list of tools, written for Claude Code.",
  },
  {
    name: "awesome-copilot",
    url: "https://github.com/github/awesome-copilot",
    about: "GitHub’s community collection, written for Copilot.",
  },
];

export function WellKnown({ added }: { added: Collection[] }) {
  const offers = WELL_KNOWN.filter(({ name, url }) =>
    added.every((each) => each.url !== url && each.name !== name),
  );
  if (offers.length === 0) return null;
  return (
    <Section title="Well-known collections">
      <ul className="card">
        {offers.map((offer) => (
          <Offer key={offer.url} {...offer} />
        ))}
      </ul>
      <p className="muted small">
        Other people write these, so read an agent before you install it. Nothing is fetched until you add
        one.
      </p>
    </Section>
  );
}

function Offer({ name, url, about }: (typeof WELL_KNOWN)[number]) {
  const adding = useMutation({ mutationFn: () => addCollection({ source: url, name }), onError: toastError });
  return (
    <li className="collection-entry">
      <Globe />
      <div className="grow">
        <h4>{name}</h4>
        <p className="truncate mono muted small">{url}</p>
        <p className="muted small">{about}</p>
      </div>
      <Button aria-label={`Add ${name}`} busy={adding.isPending} onClick={() => adding.mutate()}>
        Add
      </Button>
    </li>
  );
}
