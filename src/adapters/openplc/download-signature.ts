import type { AdapterSignature } from "../../plan/adapter.js";
import { types } from "../../plan/type.js";
import { MINUTE_MS } from "../signatures.js";

export const openplcDownload: AdapterSignature = {
  name: "openplc.download",
  kind: "action",
  riskFloor: "L3",
  doc: "Replaces the program of an OpenPLC v3 controller through its web interface, and starts it.",
  args: {
    program: { type: types.file, doc: "The file to download, such as `logic.release.program`." },
    url: { type: types.string, doc: "The controller's web interface, such as `http://192.168.0.10:8080`." },
    username: { type: types.string, default: "openplc", doc: "The account to log in with." },
    password: {
      type: types.secret,
      secretParamOnly: true,
      doc: "That account's password, from a `secret` param.",
    },
  },
  outputs: {},
  timeoutMs: 30 * MINUTE_MS,
};
