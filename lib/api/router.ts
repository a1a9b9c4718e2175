import type { RouterClient } from "@orpc/server";
import { approvals } from "./operations/approvals";
import { apps } from "./operations/apps";
import { audit } from "./operations/audit";
import { auth, pairings } from "./operations/auth";
import { budgets } from "./operations/budgets";
import { chain } from "./operations/chain";
import { changes } from "./operations/changes";
import { devices } from "./operations/devices";
import { documents } from "./operations/documents";
import { drafts } from "./operations/drafts";
import { flows } from "./operations/flows";
import { keys } from "./operations/keys";
import { machines } from "./operations/machines";
import { notifications } from "./operations/notifications";
import { overview } from "./operations/overview";
import { policy } from "./operations/policy";
import { roles } from "./operations/roles";
import { secrets } from "./operations/secrets";
import { sessions } from "./operations/sessions";
import { settings } from "./operations/settings";
import { tokens } from "./operations/tokens";
import { users } from "./operations/users";

/** The one contract behind the REST API, its OpenAPI file, the console and strazactl. */
export const router = {
  auth,
  pairings,
  users,
  tokens,
  roles,
  machines,
  sessions,
  devices,
  notifications,
  documents,
  drafts,
  policy,
  apps,
  secrets,
  approvals,
  budgets,
  flows,
  audit,
  chain,
  keys,
  overview,
  settings,
  changes,
};

export type ApiClient = RouterClient<typeof router>;
