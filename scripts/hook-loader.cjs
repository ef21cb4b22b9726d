// Loads the hook with the bytecode that the build kept. Another version of Node rejects that, and compiles as usual.
const { existsSync, readFileSync } = require("node:fs");
const { Script } = require("node:vm");

const [filename, bytecode] = [`${__dirname}/hook.js`, `${__dirname}/hook.bytecode`];
const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
const script = new Script(readFileSync(filename, "utf8"), { filename, cachedData });
script.runInThisContext()(module, require, __dirname);
Object.assign(module.exports, { script });
