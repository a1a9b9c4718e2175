import { afterEach, expect, test, vi } from "vitest";
import { fetchFromProvider } from "./oidc";

vi.mock("next-auth", () => ({ customFetch: Symbol() }));
afterEach(() => vi.unstubAllGlobals());

test("nothing goes to an endpoint of the provider that has no TLS", async () => {
  const sent = vi.fn(async () => Response.json({}));
  vi.stubGlobal("fetch", sent);
  await expect(fetchFromProvider("http://id.example.test/token")).rejects.toThrow("list https addresses");
  expect(sent).not.toHaveBeenCalled();
  expect((await fetchFromProvider("https://id.example.test/token")).ok).toBe(true);
});
