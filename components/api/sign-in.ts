import { signIn } from "next-auth/react";
import { client, clientWith, SECRET_KEY } from "./client";

/** The sign-in page, set to come back here. With `fresh`, it asks even a signed-in person to prove who they are. */
export function signInUrl({ fresh = false } = {}): string {
  const next = location.pathname + location.search;
  return `/sign-in?${new URLSearchParams({ next, ...(fresh && { fresh: "1" }) })}`;
}

/** Where to go after signing in. Anyone can write the link, so it must stay on this origin. */
export function destinationOf(next: string | null): string {
  const url = URL.parse(next ?? "/console", location.origin);
  return url?.origin === location.origin ? url.href : `${location.origin}/console`;
}

/** What the address of a finished sign-in gives the browser to keep. */
export function fragmentOf(url: string): { secret: string; mark: string } {
  const fragment = new URLSearchParams(new URL(url).hash.slice(1));
  return { secret: fragment.get("secret") ?? "", mark: fragment.get("mark") ?? "" };
}

/** Keeps a sign-in's secret, once the server agrees that it goes with this browser's cookie. */
export async function keepSecret(secret: string): Promise<void> {
  await clientWith(() => secret).auth.me();
  localStorage.setItem(SECRET_KEY, secret);
}

/** Outlasts a sign-in. With it, a stranger's wrong passwords for that name do not hold this browser up. */
const markKey = (name: string): string => `countersign-mark ${name.trim().toLowerCase()}`;

export function keepMark(name: string, mark: string): void {
  localStorage.setItem(markKey(name), mark);
}

/** Signs in without leaving the page, which also serves to renew a sign-in that must be fresh. */
export async function signInWithPassword(name: string, password: string): Promise<void> {
  const mark = localStorage.getItem(markKey(name)) ?? "";
  const { url, code } = await signIn("credentials", {
    name,
    password,
    mark,
    redirect: false,
    redirectTo: "/",
  });
  if (!url) throw new Error(code ?? "The server failed at signing you in. Its log says why.");
  const given = fragmentOf(url);
  await keepSecret(given.secret);
  keepMark(name, given.mark);
}

/** Leaves for the identity provider. With `fresh`, the provider is asked not to rely on its own session. */
export function signInWithProvider(destination: string, fresh: boolean): Promise<void> {
  return signIn("oidc", { redirectTo: destination }, fresh ? { prompt: "login", max_age: "0" } : undefined);
}

export async function signOut(): Promise<void> {
  await client.auth.logout();
  localStorage.removeItem(SECRET_KEY);
  location.assign("/sign-in");
}
