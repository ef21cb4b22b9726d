import { didYouMean } from "../diagnostic.js";
import { placeFor, type Controller, type Instance, type Task } from "../model/program.js";
import { TYPES } from "../model/types.js";
import type { InstanceDeclaration, Resource, TaskDeclaration } from "../syntax/ast.js";
import { bindCall } from "./calls.js";
import { constantInteger } from "./constants.js";
import { Declared } from "./declared.js";
import { checkValue } from "./expressions.js";
import { variableNamed, type Scope } from "./scope.js";

export function checkSchedule(
  resources: readonly Resource[],
  scope: Scope,
): Pick<Controller, "tasks" | "instances" | "period"> {
  const declaredTasks = new Declared<Task>(scope.reporter, ({ text }) => ({ name: text }));
  const declaredInstances = new Declared<Instance[]>(scope.reporter, () => []);
  for (const resource of resources) {
    for (const task of resource.tasks) declaredTasks.define(task.name, () => checkTask(task, scope));
    for (const each of resource.instances)
      declaredInstances.define(each.name, () => checkInstance(each, declaredTasks, scope));
  }
  const tasks = [...declaredTasks.all().values()];
  const period = tasks.reduce((divisor, { interval = 0n }) => greatestDivisor(divisor, interval), 0n);
  return { tasks, instances: [...declaredInstances.all().values()].flat(), period };
}

function greatestDivisor(a: bigint, b: bigint): bigint {
  return b === 0n ? a : greatestDivisor(b, a % b);
}

function checkTask({ name, settings }: TaskDeclaration, scope: Scope): Task {
  let task: Task = { name: name.text };
  const seen = new Set<string | undefined>();
  for (const { name: setting, value, isOutput } of settings) {
    const key = isOutput || seen.has(setting?.key) ? undefined : setting?.key;
    seen.add(key);
    if (key === "SINGLE") task = { ...task, trigger: checkValue(value, TYPES.BOOL, scope) };
    else if (key === "PRIORITY") constantInteger(value, scope, TYPES.UINT);
    else if (key === "INTERVAL") {
      const interval = constantInteger(value, scope, TYPES.TIME);
      if (interval !== undefined && interval <= 0n)
        scope.reporter.error("range", value.span, "A task's INTERVAL must be above zero.");
      else task = { ...task, interval };
    } else
      scope.reporter.error(
        "call",
        value.span,
        "A task takes SINGLE, INTERVAL and PRIORITY, each once and by name.",
      );
  }
  return task;
}

function checkInstance(written: InstanceDeclaration, tasks: Declared<Task>, scope: Scope): Instance[] {
  const { name, program, connections } = written;
  const { reporter } = scope;
  const task = written.task && tasks.get(written.task.key);
  if (written.task && !task) {
    const { text, span } = written.task;
    reporter.error("unknown-name", span, `There is no task \`${text}\`.${didYouMean(text, tasks.names)}`);
  }
  const type = scope.typeNamed(program);
  if (type?.kind !== "struct" || type.pou?.kind !== "program") {
    const suggestion = type ? "" : didYouMean(program.text, scope.typeNames());
    if (type?.kind !== "invalid")
      reporter.error("unknown-name", program.span, `There is no program \`${program.text}\`.${suggestion}`);
    return [];
  }
  // The key cannot be that of a global, with which instances share their storage.
  const variable = { ...variableNamed({ ...name, key: `$${name.key}` }, "global", type), type };
  return [{ variable, task, call: bindCall(type.pou, placeFor(variable), connections, name.span, scope) }];
}
