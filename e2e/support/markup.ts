/** What an agent might write to get a page to load an image or to reverse what a person reads. */
export const MARKUP = "<img src=x onerror=alert(1)>\u202egnp.exe";
