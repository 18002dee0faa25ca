import { chooseModel } from "./choose-model.ts";
import { getModel } from "./get-model.ts";
import { listModels } from "./list-models.ts";
import { removeModel } from "./remove-model.ts";

export const modelOperations = { chooseModel, getModel, listModels, removeModel };
