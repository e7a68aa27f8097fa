/** Shortcuts are written as "Mod+Shift+K", where Mod is Command on macOS and Ctrl elsewhere. */

const IS_MAC = navigator.userAgent.includes("Macintosh");

export function Shortcut({ keys }: { keys: string }) {
  return <kbd>{keys.replace("Mod+", IS_MAC ? "⌘" : "Ctrl+")}</kbd>;
}

type KeyPress = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;

export function matchesShortcut(event: KeyPress, keys: string) {
  const parts = keys.split("+");
  const key = event.key === " " ? "Space" : event.key;
  return (
    key.toLowerCase() === parts.at(-1)?.toLowerCase() &&
    (IS_MAC ? event.metaKey : event.ctrlKey) === parts.includes("Mod") &&
    event.shiftKey === parts.includes("Shift") &&
    event.altKey === parts.includes("Alt")
  );
}
