/** The requests that are answered with edits. */
import {
  CodeActionKind,
  InsertTextFormat,
  LSPErrorCodes,
  MarkupKind,
  ResponseError,
  type ClientCapabilities,
  type CodeAction,
  type CodeActionParams,
  type CompletionItem,
  type Connection,
  type Range,
  type TextEdit,
  type WorkspaceEdit,
} from "vscode-languageserver/node";
import { format } from "../../compiler/format/format.js";
import type { Candidate } from "../features/completion/candidate.js";
import { complete } from "../features/completion/complete.js";
import type { Edit } from "../features/edits.js";
import { fixesFor } from "../features/fixes.js";
import { Refusal, renamable, rename } from "../features/rename.js";
import type { View } from "../model/project.js";
import { offsetOf, rangeOf, type Documents } from "./documents.js";
import { ITEM_KINDS } from "./kinds.js";
import { toPublished } from "./publisher.js";
import { atPosition } from "./reading.js";

export function serveWriting(connection: Connection, documents: Documents, client: ClientCapabilities): void {
  const takesSnippets = client.textDocument?.completion?.completionItem?.snippetSupport === true;
  connection.onCompletion(
    atPosition(documents, (view, offset) => {
      const { replaced, candidates } = complete(view, offset);
      const range = rangeOf(view.file.span(offset - replaced, offset));
      return candidates.map((each, position) => toItem(each, position, range, takesSnippets));
    }),
  );
  connection.onCodeAction((params) => {
    const view = documents.viewOf(params.textDocument.uri);
    return view ? quickFixes(view, params, documents) : [];
  });
  connection.onPrepareRename(
    atPosition(documents, (view, offset) => {
      const { span, name } = orRefuse(() => renamable(view, offset));
      return { range: rangeOf(span), placeholder: name };
    }),
  );
  connection.onRenameRequest(
    atPosition(documents, (view, offset, { newName }) =>
      toWorkspaceEdit(
        orRefuse(() => rename(view, offset, newName, documents.workspace.all())),
        documents,
      ),
    ),
  );
  connection.onDocumentFormatting(({ textDocument }) => {
    const file = documents.viewOf(textDocument.uri)?.file;
    const result = file && format(file);
    if (!file || !result || !("text" in result) || result.text === file.text) return [];
    return [{ range: rangeOf(file.span(0, file.text.length)), newText: result.text }];
  });
}

function toItem(
  { label, kind, detail, doc, text = label, snippet, rank }: Candidate,
  position: number,
  range: Range,
  takesSnippets: boolean,
): CompletionItem {
  const isSnippet = takesSnippets && snippet !== undefined;
  return {
    label,
    kind: ITEM_KINDS[kind],
    detail,
    documentation: doc ? { kind: MarkupKind.Markdown, value: doc } : undefined,
    sortText: `${rank}${String(position).padStart(5, "0")}`,
    insertTextFormat: isSnippet ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
    textEdit: { range, newText: isSnippet ? snippet : text },
  };
}

/** For the mistakes on the lines of the range: a cursor is seldom on the very word. */
function quickFixes(view: View, { range, context }: CodeActionParams, documents: Documents): CodeAction[] {
  if (context.only && !context.only.includes(CodeActionKind.QuickFix)) return [];
  const { project, file } = view;
  const path = project.pathOf(file);
  const from = offsetOf(file, { line: range.start.line, character: 0 });
  const to = offsetOf(file, { line: range.end.line, character: Infinity });
  const isAsked = ({ start, end }: { start: number; end: number }): boolean =>
    start <= offsetOf(file, range.end) && offsetOf(file, range.start) <= end;
  const onLines = project.diagnostics.filter(
    ({ span }) => project.pathOf(span.file) === path && span.start <= to && from <= span.end,
  );
  const asked = onLines.filter(({ span }) => isAsked(span));
  return (asked.length > 0 ? asked : onLines).flatMap((diagnostic) =>
    fixesFor(diagnostic, view).map(({ title, isPreferred, span, text }) => ({
      title,
      isPreferred,
      kind: CodeActionKind.QuickFix,
      diagnostics: [toPublished(diagnostic, (each) => project.pathOf(each), documents)],
      edit: toWorkspaceEdit([{ path, span, text }], documents),
    })),
  );
}

function toWorkspaceEdit(edits: readonly Edit[], documents: Documents): WorkspaceEdit {
  const changes: Record<string, TextEdit[]> = {};
  for (const { path, span, text } of edits)
    (changes[documents.uriOf(path)] ??= []).push({ range: rangeOf(span), newText: text });
  return { changes };
}

function orRefuse<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof Refusal ? new ResponseError(LSPErrorCodes.RequestFailed, error.message) : error;
  }
}
