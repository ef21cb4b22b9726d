// Loads the hook with the bytecode that the build kept. Another version of Node rejects that, and compiles as usual.
const fs = require("node:fs");
const vm = require("node:vm");

const [filename, bytecode] = [`${__dirname}/hook.js`, `${__dirname}/hook.bytecode`];
const cachedData = fs.existsSync(bytecode) ? fs.readFileSync(bytecode) : undefined;
const script = new vm.Script(fs.readFileSync(filename, "utf8"), { filename, cachedData });
script.runInThisContext()(module, require, __dirname);
Object.assign(module.exports, { script });
