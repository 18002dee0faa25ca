import { afterAll } from "vitest";
import { type Rig, startRig } from "./rig.ts";

/** One rig for all the tests of a file. */
export async function useRig(): Promise<Rig> {
  const rig = await startRig();
  afterAll(rig.close);
  return rig;
}
