import { z } from "zod";

type JsonSchema = z.core.JSONSchema.BaseSchema;

const conversion = {
  // As input, a field with a default is optional, and an object stays open to new fields unless it is strict.
  io: "input",
  override({ zodSchema, jsonSchema }) {
    // `listOf` counts its items before it looks at them, so their schema is on the far side of a pipe.
    const { def } = zodSchema._zod;
    if (def.type === "pipe" && def.out instanceof z.ZodArray) jsonSchema.items = toJsonSchema(def.out.element);
    // zod leaves out the default of a field that it preprocesses, as `count` does.
    if (def.type === "default") jsonSchema.default = def.defaultValue;
    // zod's own bounds of an integer say nothing.
    if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
    if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
  },
} satisfies z.core.ToJSONSchemaParams;

const embedded = ({ $schema, $id, ...schema }: JsonSchema): JsonSchema => schema;

export const referenceTo = (name: string) => `#/components/schemas/${name}`;

export function toJsonSchema(schema: z.core.$ZodType): JsonSchema {
  return embedded(z.toJSONSchema(schema, conversion));
}

/** Where one of these is part of another, it is referred to by its name. */
export function toNamedJsonSchemas(named: Record<string, z.ZodType>): Record<string, JsonSchema> {
  const registry = z.registry<{ id: string }>();
  for (const [id, schema] of Object.entries(named)) registry.add(schema, { id });
  const { schemas } = z.toJSONSchema(registry, { ...conversion, uri: referenceTo });
  return Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, embedded(schema)]));
}
