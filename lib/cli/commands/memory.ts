import type { Command } from "commander";

export function addMemoryCommands(_program: Command): void {}
