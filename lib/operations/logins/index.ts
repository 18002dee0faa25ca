import { approveLogin } from "./approve-login.ts";
import { redeemLogin } from "./redeem-login.ts";

export const loginOperations = { approveLogin, redeemLogin };
