/** Git settings as environment variables, which unlike arguments are hidden from other users. */
export function gitConfigVariables(settings: Record<string, string>): Record<string, string> {
  const variables = Object.entries(settings).flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: `${Object.keys(settings).length}` };
}
