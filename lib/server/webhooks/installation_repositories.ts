import type { Handler } from "./delivery.ts";
import { refreshInstallation } from "./refresh-installation.ts";

/** Repositories were added to an installation, or removed from it. */
export const onInstallationRepositories: Handler<"installation_repositories"> = refreshInstallation;
