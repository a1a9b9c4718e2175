import { expect, test } from "vitest";
import { loadSettings } from "@/lib/settings/load";
import { showSettings } from "./settings";

test("settings that may hold a secret are shown as set, and never with their value", () => {
  const variables = {
    STRAZA_DATABASE_URL: "postgresql://app:s3cret@db.example.com/app",
    STRAZA_SIGN_IN_OIDC_CLIENT_SECRET: "s3cret",
    STRAZA_NOTIFY_SLACK_URL: "https://hooks.example.com/s3cret",
    STRAZA_SIGN_IN_OIDC_ISSUER: "https://id.example.com",
    STRAZA_SIGN_IN_OIDC_MAX_AGE_DAYS: "3",
  };
  const shown = showSettings(loadSettings({ dataDir: "/nonexistent" }, variables));
  const of = (variable) => shown.find((setting) => setting.variable === variable);

  expect(JSON.stringify(shown)).not.toContain("s3cret");
  expect(Object.keys(variables).map((variable) => of(variable).state)).toEqual([
    "hidden",
    "hidden",
    "hidden",
    "changed",
    "changed",
  ]);
  expect(of("STRAZA_PROFILE")).toMatchObject({ state: "default", value: "standalone" });
});
