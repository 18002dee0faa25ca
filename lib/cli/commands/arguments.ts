import { InvalidArgumentError, Option } from "commander";

export const matching = (pattern: RegExp, advice: string) => (value: string) => {
  if (!pattern.test(value)) throw new InvalidArgumentError(advice);
  return value;
};

export const repository = matching(/^\w[\w.-]*\/(?!\.+$)[\w.-]+$/, "Write it owner/name.");

export const count = (value: string) => Number(matching(/^[1-9]\d{0,8}$/, "Give a whole number, 1 or more.")(value));

export const outputOption = () =>
  new Option("--output <format>", "how to print the result").choices(["text", "json"]).default("text");

export const repeated = (value: string, earlier: string[] = []) => [...earlier, value];
