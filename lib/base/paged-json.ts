/**
 * JSON laid out so that a reader can leave its long lists unparsed. Such a list's items are on lines of their
 * own, each of which starts with a tab. It is still plain JSON, as whitespace means nothing to other readers.
 */
import { isObject } from "./json";

/** The part of an array that can be offered without having all of it. */
export interface List<Item> {
  readonly length: number;
  at(position: number): Item | undefined;
}

const ITEMS_A_PAGE = 64;
const NEWLINE = 0x0a;
const TAB = 0x09;

function writePages(list: List<unknown>): string {
  const items = Array.from({ length: list.length }, (_, position) => {
    const item = JSON.stringify(list.at(position));
    return position % ITEMS_A_PAGE === 0 ? `\n\t${item}` : item;
  });
  return `[${items.join()}\n]`;
}

/**
 * `paged` are arrays of strings, numbers or arrays, which objects alone lead to from the value.
 * One that fits on a page is quicker to parse than to skip, so it is written as usual.
 */
export function writePagedJson(value: unknown, paged: readonly List<unknown>[]): string {
  const list = paged.find((list) => list === value);
  if (list && list.length > ITEMS_A_PAGE) return writePages(list);
  if (!isObject(value)) return JSON.stringify(value);
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([key, member]) => `${JSON.stringify(key)}:${writePagedJson(member, paged)}`);
  return `{${members.join()}}`;
}

class PagedList<Item> implements List<Item> {
  readonly #pages: Item[][] = [];

  /** `bounds` has the position in the text at which each page starts, and at which the last one ends. */
  constructor(
    private readonly text: Buffer,
    private readonly bounds: readonly number[],
  ) {}

  get length(): number {
    const last = this.bounds.length - 2;
    return last * ITEMS_A_PAGE + this.#page(last).length;
  }

  at(position: number): Item | undefined {
    const page = Math.floor(position / ITEMS_A_PAGE);
    return page >= 0 && page < this.bounds.length - 1 ? this.#page(page)[position % ITEMS_A_PAGE] : undefined;
  }

  #page(page: number): Item[] {
    let items = this.#pages[page];
    if (!items) {
      const line = this.text.toString("utf8", this.bounds[page], this.bounds[page + 1]).trimEnd();
      items = JSON.parse(`[${line.endsWith(",") ? line.slice(0, -1) : line}]`) as Item[];
      this.#pages[page] = items;
    }
    return items;
  }
}

export interface PagedJson {
  /** Each paged list in it is a stand-in, until it is replaced with what `open` gives for it. */
  value: unknown;
  open<Item>(list: List<Item>): List<Item>;
}

export function readPagedJson(text: Buffer): PagedJson {
  let outline = "";
  let bounds: number[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.indexOf(NEWLINE, start) + 1 || text.length;
    if (text[start] === TAB) {
      bounds.push(start);
      continue;
    }
    if (bounds.length > 0) outline += `{"bounds":[${bounds},${start}]}`;
    outline += text.toString("utf8", start, end);
    bounds = [];
  }
  return {
    value: JSON.parse(outline),
    open(list) {
      const first = list.at(0);
      return isObject(first) && Array.isArray(first.bounds) ? new PagedList(text, first.bounds) : list;
    },
  };
}
