import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { hasCode, messageOf, Refusal } from "@/lib/base/errors";
import { isObject, type JsonObject } from "@/lib/base/json";
import { type KeyPath, type Syntax, valueAt } from "./syntax";

/** The TOML library makes objects without a prototype. */
const same = (a: unknown, b: unknown): boolean => isDeepStrictEqual(structuredClone(a), structuredClone(b));

/** One of a harness's settings files. Changes stay in memory, so that one bad file leaves every file as it was. */
export class SettingsFile {
  #text = "";
  #settings: JsonObject = {};
  #changed = false;
  /** It is left out of `text`. */
  readonly hasByteOrderMark: boolean = false;

  constructor(
    readonly path: string,
    private readonly syntax: Syntax,
  ) {
    try {
      const bytes = readFileSync(path);
      this.#text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
      this.hasByteOrderMark = bytes.length > Buffer.byteLength(this.#text);
      this.#settings = syntax.parse(this.#text);
    } catch (error) {
      if (hasCode(error, "ERR_ENCODING_INVALID_ENCODED_DATA")) throw this.refusal("it is not saved as UTF-8");
      if (!hasCode(error, "ENOENT") && !hasCode(error, "ENOTDIR")) throw this.refusal(messageOf(error));
    }
  }

  get text(): string {
    return this.#text;
  }

  get changed(): boolean {
    return this.#changed;
  }

  /** Neither Codex nor Gemini CLI reads JSON that has one. */
  dropByteOrderMark(): void {
    this.#changed ||= this.hasByteOrderMark;
  }

  refusal(cause: string): Refusal {
    return new Refusal("BAD_REQUEST", `${this.path} cannot be used: ${cause}. Correct it and try again.`);
  }

  get(...path: KeyPath): unknown {
    return valueAt(this.#settings, path);
  }

  /** Empty when the key is absent. */
  table(...path: KeyPath): JsonObject {
    const value = path.length > 0 ? this.table(...path.slice(0, -1))[String(path.at(-1))] : this.#settings;
    if (value === undefined || isObject(value)) return value ?? {};
    throw this.refusal(`${path.join(".")} is not an object`);
  }

  set(path: KeyPath, value: unknown): void {
    if (same(this.get(...path), value)) return;
    this.#text = this.syntax.set(this.#text, path, value);
    this.#settings = this.syntax.parse(this.#text);
    this.#changed = true;
  }

  /** Also removes the lists and objects that held nothing else. */
  remove(path: KeyPath): void {
    if (this.get(...path) === undefined) return;
    const parent = path.slice(0, -1);
    if (parent.length > 0 && Object.keys(this.get(...parent) ?? {}).length === 1) this.remove(parent);
    else this.set(path, undefined);
  }
}
