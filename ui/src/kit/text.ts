/** Small conversions of values into what people read. */

/** Controls other than line breaks and tabs, and what a font draws as nothing. */
const UNSEEN = /[^\P{Cc}\t\n\r]|\p{Default_Ignorable_Code_Point}/gu;

/** Joiners and variation selectors, which emoji and some scripts need after one of their characters. */
const SHAPING = /^(?:\u200c|\u200d|[\ufe00-\ufe0f])$/;

const SECONDS_IN = { year: 31_536_000, month: 2_592_000, day: 86_400, hour: 3600, minute: 60 } as const;

/** Spells out control and invisible characters, with which a file could hide or disguise its text. */
export function visible(text: string) {
  return text.replace(UNSEEN, (unseen, at: number) => {
    if (SHAPING.test(unseen) && needsShaping(text, at)) return unseen;
    const code = unseen.codePointAt(0) ?? 0;
    return `[U+${code.toString(16).toUpperCase().padStart(4, "0")}]`;
  });
}

/** Whether it follows a character outside ASCII that can be seen, or is part of a keycap. */
function needsShaping(text: string, at: number) {
  const before = text.slice(Math.max(0, at - 3), at);
  return /[^\p{ASCII}\p{Default_Ignorable_Code_Point}]\ufe0f?$/u.test(before) || text[at + 1] === "\u20e3";
}

/** "a, b and c". */
export function listed(items: (string | number)[]) {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join();
}

/** "1 agent", "1,200 agents". */
export function plural(count: number, one: string, many = `${one}s`) {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}

/** "1,200". `Intl` would do, but loading its data delays the first paint. */
export function grouped(count: number) {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "5 minutes ago", from milliseconds since the epoch or an ISO date. */
export function timeAgo(time: number | string) {
  const seconds = (Date.now() - new Date(time).getTime()) / 1000;
  const fit = Object.entries(SECONDS_IN).find(([, length]) => seconds >= length);
  return fit ? `${plural(Math.floor(seconds / fit[1]), fit[0])} ago` : "just now";
}
