import { SetupError } from "../base/errors.ts";
import { changeSettings, readSettings, serverUrl } from "../client/settings.ts";
import { openInBrowser } from "../client/setup/browser.ts";
import { revokeSaved, startSignIn } from "../client/setup/sign-in.ts";

export async function login(options: { url?: string; browser: boolean; wait: number }): Promise<void> {
  const { IBID_URL, IBID_TOKEN } = process.env;
  // Read first, so that an unreadable settings file fails before a token is issued.
  const saved = readSettings();
  const written = options.url || IBID_URL || saved.url;
  if (!written) throw new SetupError("Say which server: `ibid login --url https://ibid.example.com`.");
  const url = serverUrl(written);
  const { link, code, awaitApproval } = await startSignIn(url);
  if (/^http:\/\/(?!(?:localhost|127\.[\d.]+|\[::1\])(?::|$))/.test(url))
    console.error(`${url} is not https, so the token will travel unencrypted.`);
  console.error(`Open this link in a browser, on any machine:\n\n  ${link}\n`);
  console.error(`Approve there if the page shows the code ${code}. Waiting…`);
  if (options.browser) openInBrowser(link);

  const { id: tokenId, token, login } = await awaitApproval(options.wait);
  const replaced = readSettings();
  changeSettings({ url, token, tokenId });
  console.log(`Signed in to ${url} as ${login}.`);
  const warning = await revokeSaved(replaced);
  if (warning) console.error(warning);
  if (IBID_TOKEN) console.error("IBID_TOKEN is set, and comes before this sign-in.");
  if (IBID_URL && URL.parse(IBID_URL)?.origin !== url)
    console.error("IBID_URL names another server, and comes before this sign-in.");
}

/** Keeps the server's URL for the next `ibid login`. */
export async function logout(): Promise<void> {
  const saved = readSettings();
  if (saved.token) {
    // Delete the token first, so that it is gone even if the request to revoke it is interrupted.
    changeSettings({ token: undefined, tokenId: undefined });
    const warning = await revokeSaved(saved);
    console.log(warning ? "Signed out on this machine only." : `Signed out of ${saved.url}, and the token is revoked.`);
    if (warning) console.error(warning);
  } else console.log("No sign-in is saved on this machine.");
  if (process.env.IBID_TOKEN) console.error("IBID_TOKEN is set, and stays in use until you unset it.");
}
