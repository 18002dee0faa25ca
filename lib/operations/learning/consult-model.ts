import type { Judgement, Question } from "../../domain/judgement.ts";
import { limits } from "../../domain/limits.ts";
import { complete, type Prompt } from "../../llm/complete.ts";
import { disclose } from "../../llm/disclose.ts";
import { promptFor } from "../../llm/prompt.ts";
import { ModelError, RefusedAnswer } from "../../llm/provider.ts";
import { readAnswer } from "../../llm/read-answer.ts";
import type { Context } from "../context.ts";
import type { Repository } from "../repositories/repository.ts";
import { loadChoice, openKey } from "./model-choice.ts";

/** Whether the model would be called now, so that a caller can skip preparing the prompt. */
export async function mayConsultModel(context: Context, repository: Pick<Repository, "id">): Promise<boolean> {
  return (await findPermission(context, repository)) !== null;
}

/** Null if no model is allowed or its answer is unusable. */
export function consultModel(
  context: Context,
  repository: Pick<Repository, "id">,
  question: Question,
): Promise<Judgement | null> {
  return askModel(context, repository, (sensitivePaths) => {
    const shown = disclose(question, sensitivePaths);
    return { prompt: promptFor(shown), read: (text, model) => readAnswer(text, shown, model) };
  });
}

interface Exchange<Answer> {
  prompt: Prompt;
  /** Throws a `RefusedAnswer` for an unusable one. */
  read(text: string, model: string): Answer;
}

/** Null if no model is allowed or it fails. It makes a network call, so do not call it in a transaction. */
export async function askModel<Answer>(
  context: Context,
  repository: Pick<Repository, "id">,
  prepare: (sensitivePaths: string[]) => Exchange<Answer> | Promise<Exchange<Answer>>,
  ifRefused: Answer | null = null,
): Promise<Answer | null> {
  const permission = await findPermission(context, repository);
  if (!permission) return null;
  const { choice, sensitivePaths } = permission;
  const { health, timeoutMs } = context.model;
  const { prompt, read } = await prepare(sensitivePaths);
  try {
    const provider = { provider: choice.provider, baseUrl: choice.baseUrl, apiKey: openKey(context, choice) };
    const text = await complete(provider, choice.model, prompt, timeoutMs);
    // The name has to fit a memory's `source.model`.
    const answer = read(text, choice.model.slice(-limits.subjectCharacters).toWellFormed());
    health.record(choice.chosenAt);
    return answer;
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    health.record(choice.chosenAt, error);
    context.log.warn({ repositoryId: `${repository.id}`, problem: error.message }, "the model gave no usable answer");
    return error instanceof RefusedAnswer ? ifRefused : null;
  }
}

/** Not cached: a long job must stop calling the model as soon as the organization disallows it or loses the repository. */
async function findPermission(context: Context, { id }: Pick<Repository, "id">) {
  const choice = await loadChoice(context.db);
  if (!choice || context.model.health.restsUntil(choice.chosenAt)) return null;
  const owner = await context.db.account.findFirst({
    where: { type: "organization", modelAllowed: true, repositories: { some: { id } } },
    select: { sensitivePaths: true },
  });
  return owner && { choice, sensitivePaths: owner.sensitivePaths };
}
