import { compile, type Design } from "./compile.js";
import { generate } from "./generate/index.js";
import { link } from "./target/link.js";

/** The file to download, for a design with nothing that OpenPLC v3 rejects. It is proved to be the same program. */
export function release(design: Design): string {
  const text = link(design, design.texts);
  const { design: again, diagnostics } = compile([{ name: "release", text }]);
  if (again && behaviourOf(again) === behaviourOf(design)) return text;
  throw new Error(
    `the linked program is not the simulated one${diagnostics.map(({ message }) => `: ${message}`).join("")}`,
  );
}

function behaviourOf({ controller }: Design): string {
  const located = controller.located.toSorted((a, b) =>
    (a.address?.text ?? "").localeCompare(b.address?.text ?? ""),
  );
  return generate({ ...controller, located }, { driven: [], watched: [] }, "exact").text;
}
