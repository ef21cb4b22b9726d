import { valuesOf } from "./invocation.js";
import type { Behaviour, Behaviours } from "./process.js";

/** A client takes SQL after some options, in the files after others, and on its input. */
function client(texts: string, files = "", { operandsFrom = Infinity } = {}): Behaviour {
  return (command, shell, input) => {
    const scripts = [
      ...valuesOf(command, texts),
      ...command.operands.slice(operandsFrom),
      ...valuesOf(command, files).map((file) => shell.read(file)()),
      input.text(),
    ];
    for (const text of scripts) shell.log.add({ kind: "sql", text, isMysql: command.family === "mysql" });
    if (command.family === "psql") shell.touch("write", valuesOf(command, "--output"));
  };
}

export const DATABASES: Behaviours = {
  psql: client("--command", "--file"),
  mysql: client("--execute"),
  sqlite3: client("-cmd", "-init", { operandsFrom: 1 }),
  sqlcmd: client("-Q", "-i"),
  clickhouse: client("--query", "--queries-file"),
  cockroach: client("--execute", "--file"),
};
