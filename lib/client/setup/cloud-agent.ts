const SECRET = "COPILOT_MCP_IBID_TOKEN";

/** Manual steps for the cloud agent, which reads its MCP servers from the repository's settings on GitHub. */
export function cloudAgentSteps(url = "https://YOUR-IBID-SERVER"): string {
  const ibid = {
    type: "http",
    url: `${url}/mcp`,
    tools: ["read_memories", "store_memory", "recheck_memory", "vote_memory", "forget_memory", "memory"],
    headers: { Authorization: `Bearer $${SECRET}` },
  };
  return `For Copilot's cloud agent, paste this as the MCP configuration in the repository's Copilot settings on GitHub:

${JSON.stringify({ mcpServers: { ibid } }, null, 2)}

Create a token in the repository's settings in Ibid, and save it as the agent's secret ${SECRET}.
GitHub must be able to reach that URL. The hook also needs \`ibid\` installed by copilot-setup-steps.yml, and IBID_URL
and IBID_TOKEN in the agent's environment. Copilot CLI runs the same hook, so it too gets memory in CI, given a token.`;
}
