/** When a hook delivers memories: as a session starts, on a prompt, on first opening a file, and after a failed command. */
export const moments = ["start", "prompt", "file", "failure"] as const;

export type Moment = (typeof moments)[number];
