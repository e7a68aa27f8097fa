/** Small conversions of values into what people read. */

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point.
const UNSEEN = /[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;

const SECONDS_IN = { year: 31_536_000, month: 2_592_000, day: 86_400, hour: 3600, minute: 60 } as const;

/** Spells out control, direction and tag characters, with which a file could hide or disguise its text. */
export function visible(text: string) {
  return text.replace(UNSEEN, (unseen) => {
    const code = unseen.codePointAt(0) ?? 0;
    return `‹U+${code.toString(16).toUpperCase().padStart(4, "0")}›`;
  });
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
