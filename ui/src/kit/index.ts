/** The parts that every view is made of. Their styles are in `../styles`. */

export { AccessBadge, Badge, type Tone } from "./Badge";
export { Button, IconButton } from "./Button";
export { Combobox } from "./Combobox";
export { ControlNames, mentions, messageText, type OptionNames } from "./controlNames";
export { Diagnostics } from "./Diagnostics";
export { ConfirmDialog, Dialog, FormDialog } from "./Dialog";
export { Diff, Patch } from "./Diff";
export { closeDialog, openDialog } from "./dialogs";
export { describeError } from "./errors";
export { Checkbox, Field, Input, type Option, Segmented, Select, Switch, Textarea } from "./fields";
export { Markdown, ParsedMarkdown } from "./Markdown";
export { ContextMenu, Menu, MenuItem, MenuSeparator } from "./Menu";
export { ErrorNotice, Notice } from "./Notice";
export { onDemand } from "./onDemand";
export { Paged } from "./Paged";
export { ListItem, Pane, PaneBody, PaneHeader, Section } from "./Pane";
export { Panes } from "./Panes";
export { Quoted } from "./Quoted";
export { ScrollingList } from "./ScrollingList";
export { matchesShortcut, Shortcut } from "./Shortcut";
export { Spinner } from "./Spinner";
export { Await, EmptyState, ErrorState, Loading } from "./states";
export { grouped, listed, plural, timeAgo, visible } from "./text";
export { toast, toastError } from "./toasts";
export { useKeyDown } from "./useKeyDown";
export { useRowsInView } from "./useRowsInView";
export { useSettled } from "./useSettled";
