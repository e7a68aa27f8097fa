/** The middle pane: the search box and what it finds. */

import { Library, Plus, Search, SearchX, X } from "lucide-react";
import { type KeyboardEvent, memo, useMemo, useRef } from "react";
import type { ListOrder, SearchResults } from "../../bindings";
import {
  Await,
  Button,
  EmptyState,
  IconButton,
  Input,
  Menu,
  MenuItem,
  type Option,
  Pane,
  PaneHeader,
  plural,
  Quoted,
  Select,
  Shortcut,
  visible,
} from "../../kit";
import { contributions, useProject } from "../../shell";
import { Slot } from "../../shell/Slot";
import { AgentList, type ListHandle } from "./AgentList";
import { focusList, focusSearch, SEARCH_BOX, useBrowsing } from "./browsing";
import { useFirstPage } from "./useHits";

const FILTER_HELP =
  "Narrow with access:read-only, tool:bash, model:opus, loaded-by:codex, scope:user, folder:NAME or is:unused";

export function ListPane() {
  const project = useProject();
  const { filter, words, order } = useBrowsing();
  const request = useMemo(
    () => ({ project, listing: { filter, words, order } }),
    [project, filter, words, order],
  );
  const firstPage = useFirstPage(request);
  const list = useRef<ListHandle>(null);

  return (
    <Pane label="Agents">
      <PaneHeader>
        <SearchBox words={words} list={list} />
        <AddMenu />
      </PaneHeader>
      <Await query={firstPage}>
        {(results) => (
          <>
            <div className="list-bar">
              <Summary
                results={results}
                isSearch={words.trim() !== ""}
                isStale={firstPage.isPlaceholderData}
              />
              <OrderPicker isSearch={words.trim() !== ""} />
            </div>
            {results.total === 0 ? (
              <Nothing words={words} filter={filter} />
            ) : (
              <AgentList
                ref={list}
                request={request}
                results={results}
                isStale={firstPage.isPlaceholderData}
              />
            )}
          </>
        )}
      </Await>
      <Banners />
    </Pane>
  );
}

function SearchBox({ words, list }: { words: string; list: { current: ListHandle | null } }) {
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape") useBrowsing.setState({ words: "" });
    else if (event.key === "Enter") focusList();
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") list.current?.onKeyDown(event);
  };
  const clear = () => {
    useBrowsing.setState({ words: "" });
    focusSearch();
  };
  return (
    <div className="search-box grow">
      <Search />
      <Input
        id={SEARCH_BOX}
        type="search"
        aria-label="Search agents"
        placeholder="Search agents"
        title={FILTER_HELP}
        autoFocus
        value={words}
        onChange={(event) => useBrowsing.setState({ words: event.target.value })}
        onKeyDown={onKeyDown}
      />
      {words ? (
        <IconButton small icon={X} label="Clear search" tabIndex={-1} onClick={clear} />
      ) : (
        <Shortcut keys="Mod+F" />
      )}
    </div>
  );
}

function waysToAdd() {
  return contributions("commands").filter((command) => command.addsAgents);
}

const AddMenu = memo(function AddMenu() {
  return (
    <Menu trigger={<Button icon={Plus}>Add</Button>}>
      {waysToAdd().map(({ title, icon, shortcut, run }) => (
        <MenuItem key={title} icon={icon} shortcut={shortcut} onClick={run}>
          {title}
        </MenuItem>
      ))}
    </Menu>
  );
});

/** Below the list, so that one that comes late moves no row from under the pointer. */
const Banners = memo(function Banners() {
  return (
    <div className="banners stack">
      <Slot of={contributions("banners")} props={{}} />
    </div>
  );
});

interface SummaryProps {
  results: SearchResults;
  isSearch: boolean;
  isStale: boolean;
}

function Summary({ results: { total, corrected, notice }, isSearch, isStale }: SummaryProps) {
  return (
    <p className="list-summary muted small" role="status" aria-busy={isStale}>
      {isSearch ? plural(total, "match", "matches") : plural(total, "agent")}
      {corrected && ` for “${visible(corrected)}”`}
      {notice && (
        <span title={notice}>
          {" · "}
          <Quoted text={notice} />
        </span>
      )}
    </p>
  );
}

const ORDERS: Option<ListOrder>[] = [
  { value: "tokens", label: "Most tokens" },
  { value: "calls", label: "Most called" },
  { value: "last-used", label: "Last used" },
];

const OrderPicker = memo(function OrderPicker({ isSearch }: { isSearch: boolean }) {
  const order = useBrowsing((state) => state.order);
  return (
    <Select<ListOrder | "">
      aria-label="Sort by"
      value={order ?? ""}
      options={[{ value: "", label: isSearch ? "Best match" : "Name" }, ...ORDERS]}
      onChange={(order) => useBrowsing.setState({ order: order || undefined })}
    />
  );
});

function Nothing({ words, filter }: { words: string; filter: string }) {
  if (!words.trim()) {
    const actions = waysToAdd().map(({ title, icon, run }) => (
      <Button key={title} icon={icon} onClick={run}>
        {title}
      </Button>
    ));
    return <EmptyState icon={Library} title="No agents here yet" actions={actions} />;
  }
  const widen = <Button onClick={() => useBrowsing.setState({ filter: "" })}>Search all agents</Button>;
  return (
    <EmptyState icon={SearchX} title="No agent matches" actions={filter && widen}>
      Try other words for the job that you need done.
    </EmptyState>
  );
}
