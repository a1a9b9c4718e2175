import { createReadStream } from "node:fs";
import { hasCode, isRefusal, messageOf, Refusal } from "@/lib/base/errors";
import { readText } from "@/lib/base/http";
import { cellText } from "./output";

/** A file's text, or standard input's for `-`. */
export async function readInput(file: string): Promise<string> {
  try {
    return await readText(file === "-" ? process.stdin : createReadStream(file));
  } catch (error) {
    if (hasCode(error, "ENOENT")) throw new Refusal("NOT_FOUND", `${file} does not exist. Check the path.`);
    throw new Refusal(
      isRefusal(error) ? error.code : "BAD_REQUEST",
      `${file} cannot be read: ${messageOf(error)}`,
    );
  }
}

/** A secret from standard input, without the line ending that `echo` adds. */
export async function readSecretFromStdin(): Promise<string> {
  return (await readInput("-")).replace(/\r?\n$/, "");
}

export async function askSecret(message: string): Promise<string> {
  const { default: password } = await import("@inquirer/password");
  return password({ message }, { output: process.stderr });
}

/** Asks a yes-or-no question. Where nobody is at a terminal, the answer is no. */
export async function askToConfirm(message: string, suggested = false): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const { default: confirm } = await import("@inquirer/confirm");
  return confirm({ message: cellText(message), default: suggested }, { output: process.stderr });
}
