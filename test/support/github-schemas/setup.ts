import { afterAll, afterEach } from "vitest";
import { assertValidTraffic } from "./violations.ts";

afterEach(() => assertValidTraffic());
afterAll(() => assertValidTraffic());
