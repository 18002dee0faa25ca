/**
 * The server's settings are one person's and hidden from all others, as an export is. So these rows take that target,
 * whose person has a token of every kind, and make them the operator.
 */
function row(operation, method, suffix = "", input?) {
  return {
    operation,
    on: ["export"],
    needs: "self",
    async args(target, { stack }) {
      stack.context.operators = [target.name];
      return input ? [input((await stack.modelServer()).choice())] : [];
    },
    route: (_, [body]) => [method, `/admin/model${suffix}`, input && body],
    writes: true,
    personal: true,
  };
}

export const operatorRows = [
  row("getModel", "GET"),
  row("listModels", "POST", "/list", ({ model: _, ...provider }) => provider),
  row("chooseModel", "PUT", "", (choice) => choice),
  row("removeModel", "DELETE"),
];
