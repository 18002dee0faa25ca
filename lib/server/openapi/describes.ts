import type { z } from "zod";
import type { Operations } from "../../operations/index.ts";

export type AnswerOf<Name extends keyof Operations> = Awaited<ReturnType<Operations[Name]>>;

/** A type as JSON carries it. Optional fields are marked, or one that is missing on either side would go unnoticed. */
type Wire<Type> = unknown extends Type
  ? unknown
  : Type extends Date
    ? string
    : Type extends readonly (infer Item)[]
      ? Wire<Item>[]
      : Type extends object
        ? {
            [Key in keyof Type]-?: [
              undefined extends Type[Key] ? "optional" : "required",
              Wire<Exclude<Type[Key], undefined>>,
            ];
          }
        : Type;

type Same<A, B> = [A, B] extends [B, A] ? unknown : "This schema and its type have drifted apart.";

/** Compiles only while the schema has exactly the fields of the type, at every depth. */
export function describes<Type>() {
  return <Schema extends z.ZodType>(schema: Schema & Same<Wire<z.output<Schema>>, Wire<Type>>): Schema => schema;
}
