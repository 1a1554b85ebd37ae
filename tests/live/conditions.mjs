// Prints which jobs of a workflow an event starts, and the run's name. Jobs with `needs` are omitted.
// Usage: node conditions.mjs '{"workflow": …, "github": …}'
import { Evaluator, Lexer, Parser, data } from "@actions/expressions";

const { workflow, github } = JSON.parse(process.argv[2]);
const context = JSON.parse(JSON.stringify({ github }), data.reviver);

function evaluateExpression(expression) {
  const parsed = new Parser(new Lexer(expression).lex().tokens, ["github"], []).parse();
  return new Evaluator(parsed, context).evaluate().coerceString();
}

const isTriggered = ([, job]) => !job.needs && evaluateExpression(`!!(${job.if ?? "true"})`) === "true";
const jobs = Object.entries(workflow.jobs).filter(isTriggered).map(([name]) => name);
const runNameTemplate = workflow["run-name"] ?? "";
const runName = runNameTemplate.replace(/\$\{\{(.*?)\}\}/gs, (_, expression) => evaluateExpression(expression));
console.log(JSON.stringify([jobs.join(" "), runName]));
