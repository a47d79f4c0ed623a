// Evaluates one `code` check in the sandbox. It reads a request, and its last line is the reply.
const AsyncFunction = (async () => {}).constructor;

async function evaluate({ source, file, function: name, variables }) {
  if (file) {
    const module = await import(require("url").pathToFileURL(file));
    const check = name ? (module[name] ?? module.default[name]) : module.default;
    return check(variables.output, variables.context);
  }
  const names = Object.keys(variables);
  let check;
  try {
    check = new AsyncFunction(...names, `return (${source.trim().replace(/;$/, "")}\n)`);
  } catch {
    check = new AsyncFunction(...names, source); // Not an expression, so the body of a function.
  }
  return check(...Object.values(variables));
}

evaluate(JSON.parse(require("fs").readFileSync(0, "utf8")))
  .then((result) => ({ result }), (error) => ({ raised: String(error) }))
  .then((reply) => console.log("\n" + JSON.stringify(reply)));
