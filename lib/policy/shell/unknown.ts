// Text that only running a line would reveal is marked with Unicode noncharacters. The marks then travel
// through variables, pipes and nested scripts just as the text itself would.

export const UNKNOWN = "\uFDD0";
/** Unknown text, and where it came from. */
export const DOWNLOADED = `${UNKNOWN}\uFDD1`;
export const DECODED = `${UNKNOWN}\uFDD2`;
/** What a version manager or an agent prints for the shell to evaluate. */
export const SHELL_SETUP = `${UNKNOWN}\uFDD3`;

const MARKS = /[\uFDD0-\uFDD3]+/g;

export const hasUnknown = (text: string): boolean => text.includes(UNKNOWN);

export function replaceUnknown(text: string, replacement: string): string {
  return hasUnknown(text) ? text.replace(MARKS, replacement) : text;
}

/** Unknown text that was made from this text. */
export function derivedFrom(text: string): string {
  return [DOWNLOADED, DECODED].find((origin) => text.includes(origin)) ?? UNKNOWN;
}

/** Output that may or may not be printed, or may be printed otherwise. */
export const uncertain = (output: string): string => (output === "" ? "" : `${UNKNOWN}\n${output}\n`);
