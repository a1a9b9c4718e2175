export const DAY_SECONDS = 86_400;

const DURATION = /^(?:(\d+)d)?(?:(\d+)h)?(?:(\d+)m)?(?:(\d+)s?)?$/;

/** The seconds in `90`, `90s`, `10m`, `1h30m` or `2d`. */
export function parseDuration(text: string): number | undefined {
  const [matched, days = 0, hours = 0, minutes = 0, seconds = 0] = DURATION.exec(text.trim()) ?? [];
  if (!matched) return undefined;
  return Number(days) * DAY_SECONDS + Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds);
}
