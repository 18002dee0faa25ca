// Constants shared by the sign-in pages, `ibid login` and the server.

/** GitHub's user tokens last this long, and a session ends with its token. */
export const SESSION_SECONDS = 8 * 60 * 60;

/** How long the command waits for approval, and how long an approval stays valid. */
export const LOGIN_MINUTES = 10;

export const MACHINE_NAME_CHARACTERS = 63;

/** A SHA-256 hash. Only the command knows its preimage, so the link is useless to anyone else who sees it. */
export const challengePattern = /^[0-9a-f]{64}$/;

/** Only a host name, so that a crafted link cannot put its own sentence on the page. */
export const machineNamePattern = new RegExp(`^[\\w.-]{1,${MACHINE_NAME_CHARACTERS}}$`);

/** Shown in the terminal and on the page, for the person to compare. */
export function loginCode(challenge: string): string {
  return `${challenge.slice(0, 4)}-${challenge.slice(4, 8)}`.toUpperCase();
}
