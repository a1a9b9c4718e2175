export const MASK = "[masked]";

const VENDOR_KEY = /\b(?:cs_[a-z]+_|sk-|gh[pousr]_|AKIA)[\w-]{16,}/g;

/** Hides values that look like secrets. */
export function maskSecrets(text: string): string {
  return text.replace(VENDOR_KEY, MASK);
}

/** Masks a value that has a name, such as an argument of a call. */
export function maskField(_name: string, value: string): string {
  return maskSecrets(value);
}
