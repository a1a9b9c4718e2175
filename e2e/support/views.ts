import { CONSOLE_ROUTES, SELF_SERVICE_ROUTES } from "@/components/shell/routes";
import { yamlDocument as document } from "./documents";
import type { Server } from "./server";

type Api = Server["admin"];
/** An address, or a function that finds or makes the thing to show and gives its address. */
type Address = string | ((api: Api) => Promise<string>);

/**
 * What to look at on one page: on a new server, and in the sample workspace. A page about one thing is
 * empty when that thing is new and bare, or does not exist.
 */
export type Views = Record<"empty" | "full", Record<string, Address>>;

export const NO_ID = "01900000-0000-7000-8000-000000000000";

const always = (address: string): Views => ({ empty: { "": address }, full: { "": address } });

const published = (kind: string, name: string, spec: object, address: string) => async (api: Api) => {
  await api.documents.apply({ text: document(kind, name, spec) });
  return address;
};

const request =
  (start: string, stage: "pending" | "used" | "denied", kind = "tool_call") =>
  async (api: Api) => {
    const { items } = await api.approvals.list({ scope: "all", stage });
    return `${start}${items.find((item) => item.kind === kind)!.ref}`;
  };

const bareDraft = (rest: string) => async (api: Api) =>
  `/console/drafts/${(await api.drafts.create({ text: document("Role", "newcomers", {}) })).id}${rest}`;

const listedDraft =
  (state: "open" | "published", rest = "") =>
  async (api: Api) =>
    `/console/drafts/${(await api.drafts.list({ state })).items[0].id}${rest}`;

const execution = (state: string) => async (api: Api) =>
  `/console/flows/${(await api.flows.executions({})).items.find((item) => item.state === state)!.id}`;

/** A check finds the tool that changed, and leaves lines in the log. */
async function changedServer(api: Api) {
  await api.apps.check({ name: "notes" });
  return "/console/servers/notes";
}

/** Pages that show no data, or only what is in their address, are looked at on the new server alone. */
const once = (views: Views["empty"]): Views => ({ empty: views, full: {} });

const LISTS = [...CONSOLE_ROUTES, ...SELF_SERVICE_ROUTES].map(({ href }) => href);

/** Every page under app/. The lists come first, as the others add things to a new server. */
export const VIEWS: Record<string, Views> = {
  ...Object.fromEntries(LISTS.map((path) => [path, always(path)])),
  "/": once({ root: "/" }),
  "/setup": once({ "": "/setup" }),
  "/sign-in": once({ "": "/sign-in" }),
  "/sign-in/complete": once({ "": "/sign-in/complete#secret=wrong" }),
  "/pair": {
    empty: { "": "/pair" },
    full: {
      "": async (api) => {
        const { code } = await api.pairings.start({ purpose: "enroll", label: "build-runner-7 (linux)" });
        return `/pair?code=${code}`;
      },
    },
  },
  "/console/approvals/[ref]": {
    empty: { "": `/console/approvals/${NO_ID}` },
    full: {
      "": request("/console/approvals/", "pending"),
      denied: request("/console/approvals/", "denied"),
    },
  },
  "/self-service/approvals/[ref]": {
    empty: { "": `/self-service/approvals/${NO_ID}` },
    full: {
      "": request("/self-service/approvals/", "pending"),
      flow: request("/self-service/approvals/", "pending", "flow_step"),
    },
  },
  "/console/sessions/[id]": {
    empty: { "": `/console/sessions/${NO_ID}` },
    full: {
      "": async (api) => `/console/sessions/${(await api.sessions.list({ user: "deploy-bot" })).items[0].id}`,
    },
  },
  "/console/flows/[id]": {
    empty: { "": `/console/flows/${NO_ID}` },
    full: { "": execution("waiting") },
  },
  "/console/users/[name]": {
    empty: { "": "/console/users/admin" },
    full: { "": "/console/users/priya" },
  },
  "/console/roles/[name]": {
    empty: { "": published("Role", "interns", {}, "/console/roles/interns") },
    full: { "": "/console/roles/developer" },
  },
  "/console/policies/[name]": {
    empty: {
      "": published(
        "PolicySet",
        "recording",
        { capture: { conversations: true } },
        "/console/policies/recording",
      ),
    },
    full: { "": "/console/policies/engineering" },
  },
  "/console/budgets/[name]": {
    empty: {
      "": published(
        "Budget",
        "daily",
        { scope: "agent", period: "day", limit: { usd: 25 } },
        "/console/budgets/daily",
      ),
    },
    full: { "": "/console/budgets/daily" },
  },
  "/console/servers/[name]": {
    empty: {
      "": published(
        "App",
        "tickets",
        { command: "tickets-mcp", env: { TOKEN: "${secret:tickets-token}" } },
        "/console/servers/tickets",
      ),
    },
    full: { "": changedServer },
  },
  "/console/drafts/new": {
    empty: { "": "/console/drafts/new?kind=PolicySet" },
    full: { "": request("/console/drafts/new?approval=", "used") },
  },
  "/console/drafts/[id]": {
    empty: { "": bareDraft("") },
    full: { "": listedDraft("open"), published: listedDraft("published") },
  },
  "/console/drafts/[id]/edit": {
    empty: { "": bareDraft("/edit") },
    full: { "": listedDraft("open", "/edit") },
  },
};
