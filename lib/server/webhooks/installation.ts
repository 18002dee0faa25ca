import type { Handler } from "./delivery.ts";
import { refreshInstallation } from "./refresh-installation.ts";

/** The App was installed, removed, suspended or given new permissions. */
export const onInstallation: Handler<"installation"> = refreshInstallation;
