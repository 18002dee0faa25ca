import type { Command } from "commander";

export function addTransferCommands(_program: Command): void {}
