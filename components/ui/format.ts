/** A moment as the API or the browser holds it. */
export type Moment = Date | string | number;

const COUNT = new Intl.NumberFormat("en");
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const DATE_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const TIMESTAMP = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
});
const UNITS = [
  { suffix: "d", seconds: 86_400, perLarger: Infinity },
  { suffix: "h", seconds: 3600, perLarger: 24 },
  { suffix: "m", seconds: 60, perLarger: 60 },
  { suffix: "s", seconds: 1, perLarger: 60 },
];

export function formatCount(count: number): string {
  return COUNT.format(count);
}

/** 12,400 as "12.4K". */
export function formatCompact(count: number): string {
  return COMPACT.format(count);
}

/** "1 rule", "2 rules". */
export function plural(count: number, one: string, many = `${one}s`): string {
  return `${formatCount(count)} ${count === 1 ? one : many}`;
}

export function formatDateTime(moment: Moment): string {
  return DATE_TIME.format(new Date(moment));
}

/** For a log's column: short, and to the second. */
export function formatTimestamp(moment: Moment): string {
  return TIMESTAMP.format(new Date(moment));
}

/** The largest units of a span, rounded down: "4m 12s", "3h", "2d 5h". */
export function formatDuration(seconds: number, units = 2): string {
  const largest = UNITS.findIndex((unit) => seconds >= unit.seconds);
  if (largest === -1) return "0s";
  return UNITS.slice(largest, largest + units)
    .map((unit) => ({ ...unit, amount: Math.floor(seconds / unit.seconds) % unit.perLarger }))
    .filter(({ amount }) => amount > 0)
    .map(({ amount, suffix }) => `${amount}${suffix}`)
    .join(" ");
}

/** "just now", "5m ago", "in 3h". */
export function formatRelative(moment: Moment, now: number): string {
  const seconds = (new Date(moment).getTime() - now) / 1000;
  if (Math.abs(seconds) < 10) return "just now";
  const span = formatDuration(Math.abs(seconds), 1);
  return seconds < 0 ? `${span} ago` : `in ${span}`;
}
