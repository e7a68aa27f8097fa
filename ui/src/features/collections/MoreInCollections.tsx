/** Below a search with few matches: how many the collections have. */

import { Package } from "lucide-react";
import { useCall } from "../../api";
import { Button, Notice, plural, useSettled } from "../../kit";
import { useProject } from "../../shell";
import { showList, useBrowsing } from "../agents/browsing";

export function MoreInCollections() {
  const project = useProject();
  const { filter, words: typed } = useBrowsing();
  const words = useSettled(typed, () => true) ?? "";
  const hasCollections = Boolean(useCall("overview", { project }).data?.collections.length);
  const enabled = hasCollections && words.trim() !== "" && !filter.startsWith("collection:");
  const count = useCall("count_in_collections", { project, listing: { filter, words } }, { enabled }).data;
  if (!enabled || !count || words !== typed) return null;
  return (
    <Notice
      icon={Package}
      actions={
        <Button small onClick={() => showList(`collection:all ${words}`)}>
          Show them
        </Button>
      }
    >
      {plural(count, "match", "matches")} in your collections
    </Notice>
  );
}
