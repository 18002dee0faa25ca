import { importFile } from "./import-file.ts";

export const importOperations = { importFile };
