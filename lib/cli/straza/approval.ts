import type { Command } from "commander";

export function addApprovalCommand(_program: Command): void {}
