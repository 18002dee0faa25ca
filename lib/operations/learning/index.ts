import { listActivity } from "../activity/list-activity.ts";
import { describeRepository } from "../repositories/describe-repository.ts";
import { getBackfill, startBackfill } from "../reviews/backfill.ts";
import { approveSuggestions, rejectSuggestions } from "../suggestions/decide-suggestions.ts";
import { listSuggestions } from "../suggestions/list-suggestions.ts";

export const learningOperations = {
  approveSuggestions,
  describeRepository,
  getBackfill,
  listActivity,
  listSuggestions,
  rejectSuggestions,
  startBackfill,
};
