import {
  BookOpen,
  ChartNoAxesColumn,
  CircleUser,
  FilePenLine,
  Fingerprint,
  Inbox,
  KeyRound,
  Laptop,
  type LucideIcon,
  MessagesSquare,
  Plug,
  ScrollText,
  Settings,
  ShieldCheck,
  Tags,
  Users,
  Wallet,
  Workflow,
} from "lucide-react";
import type { ConsoleRole } from "@/lib/identity/console-roles";

export interface Route {
  href: string;
  label: string;
  icon: LucideIcon;
}

export interface ConsoleRoute extends Route {
  section?: "Govern" | "Identity" | "Workspace";
  /** The least console role that sees the page. The API guards its data by itself. */
  role: ConsoleRole;
}

/** Drives the sidebar, the page finder and the accessibility test. */
export const CONSOLE_ROUTES: readonly ConsoleRoute[] = [
  { href: "/console", label: "Overview", icon: ChartNoAxesColumn, role: "viewer" },
  { href: "/console/approvals", label: "Approvals", icon: Inbox, role: "viewer" },
  { href: "/console/sessions", label: "Sessions", icon: MessagesSquare, role: "viewer" },
  { href: "/console/audit", label: "Audit", icon: ScrollText, role: "viewer" },
  { href: "/console/policies", label: "Policies", icon: ShieldCheck, section: "Govern", role: "viewer" },
  { href: "/console/drafts", label: "Drafts", icon: FilePenLine, section: "Govern", role: "viewer" },
  { href: "/console/servers", label: "MCP servers", icon: Plug, section: "Govern", role: "viewer" },
  { href: "/console/knowledge", label: "Knowledge", icon: BookOpen, section: "Govern", role: "viewer" },
  { href: "/console/budgets", label: "Budgets", icon: Wallet, section: "Govern", role: "viewer" },
  { href: "/console/flows", label: "Flows", icon: Workflow, section: "Govern", role: "viewer" },
  { href: "/console/users", label: "Users", icon: Users, section: "Identity", role: "viewer" },
  { href: "/console/roles", label: "Roles", icon: Tags, section: "Identity", role: "viewer" },
  { href: "/console/machines", label: "Machines", icon: Laptop, section: "Identity", role: "viewer" },
  { href: "/console/devices", label: "Devices", icon: Fingerprint, section: "Identity", role: "viewer" },
  { href: "/console/settings", label: "Settings", icon: Settings, section: "Workspace", role: "admin" },
];

export const SELF_SERVICE_ROUTES: readonly Route[] = [
  { href: "/self-service", label: "Approvals", icon: Inbox },
  { href: "/self-service/devices", label: "Devices", icon: Fingerprint },
  { href: "/self-service/secrets", label: "Secrets", icon: KeyRound },
  { href: "/self-service/account", label: "Account", icon: CircleUser },
];

/** The route that a path belongs to: the one with the longest address that it lies under. */
export function routeOf<Entry extends Route>(routes: readonly Entry[], path: string): Entry | undefined {
  return routes
    .filter(({ href }) => path === href || path.startsWith(`${href}/`))
    .toSorted((a, b) => b.href.length - a.href.length)[0];
}
