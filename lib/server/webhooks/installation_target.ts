import type { Handler } from "./delivery.ts";
import { refreshInstallation } from "./refresh-installation.ts";

/** The account that the App is installed on was renamed. */
export const onInstallationTarget: Handler<"installation_target"> = refreshInstallation;
