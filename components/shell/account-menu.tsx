"use client";

import {
  ChevronsUpDown,
  CircleUser,
  LayoutDashboard,
  LogOut,
  Monitor,
  Moon,
  Smartphone,
  Sun,
} from "lucide-react";
import { useRouter } from "next/navigation";
import { useTheme } from "next-themes";
import type { ReactNode } from "react";
import { toast } from "sonner";
import { useMe } from "@/components/api/me";
import { signOut } from "@/components/api/sign-in";
import { stopPush } from "@/components/notifications/browser";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { messageOf } from "@/lib/base/errors";

const THEMES = [
  { name: "light", label: "Light theme", icon: Sun },
  { name: "dark", label: "Dark theme", icon: Moon },
  { name: "system", label: "System theme", icon: Monitor },
];

/** A browser that was signed out of must not go on showing its person's requests. */
function leave(): void {
  stopPush()
    .finally(signOut)
    .catch((error) => toast.error(messageOf(error)));
}

export function AccountMenu({ place }: { place: "console" | "self-service" }): ReactNode {
  const { name, consoleRole } = useMe();
  const { theme, setTheme } = useTheme();
  const router = useRouter();
  const trigger = (
    <button
      type="button"
      className="flex h-9 w-full items-center gap-2 rounded-md px-1.5 text-left hover:bg-subtle"
    >
      <span
        aria-hidden
        className="grid size-6 shrink-0 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent uppercase"
      >
        {name[0]}
      </span>
      <span className="sr-only">Account menu: </span>
      <span className="min-w-0 flex-1 truncate font-medium">{name}</span>
      <ChevronsUpDown className="text-muted" />
    </button>
  );
  return (
    <Menu trigger={trigger} align={place === "console" ? "start" : "end"}>
      <MenuItem icon={CircleUser} onSelect={() => router.push("/self-service/account")}>
        Your account
      </MenuItem>
      {place === "console" && (
        <MenuItem icon={Smartphone} onSelect={() => router.push("/self-service")}>
          Self-service
        </MenuItem>
      )}
      {place === "self-service" && consoleRole && (
        <MenuItem icon={LayoutDashboard} onSelect={() => router.push("/console")}>
          Console
        </MenuItem>
      )}
      <MenuSeparator />
      {THEMES.filter((choice) => choice.name !== theme).map((choice) => (
        <MenuItem key={choice.name} icon={choice.icon} onSelect={() => setTheme(choice.name)}>
          {choice.label}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={LogOut} onSelect={leave}>
        Sign out
      </MenuItem>
    </Menu>
  );
}
