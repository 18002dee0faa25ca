import { listInstallations } from "./list-installations.ts";
import { startCatchUp } from "./request-catch-up.ts";

export const catchUpOperations = { listInstallations, startCatchUp };
