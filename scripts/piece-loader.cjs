#!/usr/bin/env node
// The command's entry. It loads each piece with the bytecode that the build kept, which saves a third of a short command.
const fs = require("node:fs");
const vm = require("node:vm");

/** Bytecode fits only the Node that made it. Any other finds none, and compiles as usual. */
const MAKER = `${process.version}-${process.platform}-${process.arch}`;

/** @type {Map<string, { script: vm.Script, bytecode: string, exports: object }>} */
const pieces = new Map();
module.exports = pieces;

/** @param {string} id @returns {unknown} */
function load(id) {
  if (!id.startsWith("./")) return require(id);
  const loaded = pieces.get(id);
  if (loaded) return loaded.exports;
  const filename = __dirname + id.slice(1);
  const bytecode = `${filename}.${MAKER}.bytecode`;
  const source = `(function (module, exports, require, __filename, __dirname) {${fs.readFileSync(filename, "utf8")}\n})`;
  const cachedData = fs.existsSync(bytecode) ? fs.readFileSync(bytecode) : undefined;
  const piece = { script: new vm.Script(source, { filename, cachedData }), bytecode, exports: {} };
  pieces.set(id, piece);
  try {
    piece.script.runInThisContext()(piece, piece.exports, load, filename, __dirname);
  } catch (error) {
    // A piece whose optional package is missing must fail each time.
    pieces.delete(id);
    throw error;
  }
  return piece.exports;
}

load("./main.cjs");
