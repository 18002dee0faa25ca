// scripts/pack-client.mjs builds this in place of the server's commands.
import { SetupError } from "../base/errors.ts";

function refuse(): never {
  const advice = `This is only the client. See "Installing" in Ibid's docs/operating/deployment.md.`;
  throw new SetupError(`\`ibid ${process.argv[2]}\` needs the full package, ibid-memory. ${advice}`);
}

export { refuse as backup, refuse as demo, refuse as restore, refuse as serve };
