import { serve } from "../../lsp/server.js";
import { EXIT } from "../exit.js";

export function lspCommand(): Promise<number> {
  serve();
  return Promise.resolve(EXIT.passed);
}
