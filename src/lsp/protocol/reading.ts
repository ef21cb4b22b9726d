/** The requests that only look at the files. */
import {
  DocumentHighlightKind,
  FoldingRangeKind,
  MarkupKind,
  SemanticTokensBuilder,
  type ClientCapabilities,
  type Connection,
  type DocumentSymbol,
  type SemanticTokens,
  type SymbolInformation,
  type TextDocumentPositionParams,
} from "vscode-languageserver/node";
import { textOf } from "../../compiler/source.js";
import { colours } from "../features/colours.js";
import { hover } from "../features/hover.js";
import { lenses } from "../features/lenses.js";
import { definitions, references } from "../features/navigation.js";
import { folds, headings, type Heading } from "../features/structure.js";
import type { View } from "../model/project.js";
import { offsetOf, rangeOf, type Documents } from "./documents.js";
import { LEGEND, symbolKindOf, TOKEN_TYPES } from "./kinds.js";

/** Makes a request's handler of a function of a file and an offset. */
export function atPosition<Params extends TextDocumentPositionParams, Result>(
  documents: Documents,
  answer: (view: View, offset: number, params: Params) => Result,
): (params: Params) => Result | null {
  return (params) => {
    const view = documents.viewOf(params.textDocument.uri);
    return view ? answer(view, offsetOf(view.file, params.position), params) : null;
  };
}

export function serveReading(connection: Connection, documents: Documents, client: ClientCapabilities): void {
  connection.onHover(
    atPosition(documents, (view, offset) => {
      const found = hover(view, offset);
      return (
        found && {
          range: rangeOf(found.span),
          contents: { kind: MarkupKind.Markdown, value: found.markdown },
        }
      );
    }),
  );
  connection.onDefinition(
    atPosition(documents, (view, offset) =>
      definitions(view, offset).map((each) => documents.locationOf(each)),
    ),
  );
  connection.onReferences(
    atPosition(documents, (view, offset, { context }) =>
      references(view, offset, documents.workspace.all())
        .filter(({ isDeclaration }) => context.includeDeclaration || !isDeclaration)
        .map((each) => documents.locationOf(each)),
    ),
  );
  connection.onDocumentHighlight(
    atPosition(documents, (view, offset) =>
      references(view, offset, [])
        .filter(({ span }) => span.file === view.file)
        .map(({ span, isDeclaration }) => ({
          range: rangeOf(span),
          kind: isDeclaration ? DocumentHighlightKind.Write : DocumentHighlightKind.Read,
        })),
    ),
  );
  connection.onDocumentSymbol(({ textDocument: { uri } }) => {
    const view = documents.viewOf(uri);
    const found = view ? headings(view.site.body) : [];
    return client.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport === false
      ? flatten(found, uri)
      : found.map(toSymbol);
  });
  connection.onWorkspaceSymbol(({ query }) => {
    const views = documents.workspace
      .all()
      .flatMap((project) => project.allViews().filter(({ file }) => !file.isStdlib));
    const files = new Map(views.map((view) => [view.project.pathOf(view.file), view]));
    return [...files]
      .flatMap(([path, { site }]) => flatten(headings(site.body), documents.uriOf(path)))
      .filter(({ name }) => name.toLowerCase().includes(query.toLowerCase()));
  });
  connection.onFoldingRanges(({ textDocument }) => {
    const view = documents.viewOf(textDocument.uri);
    return (view ? folds(view.file) : []).map(({ first, last, isComment }) => ({
      startLine: first - 1,
      endLine: last - 1,
      kind: isComment ? FoldingRangeKind.Comment : undefined,
    }));
  });
  connection.languages.semanticTokens.on(({ textDocument }) =>
    encodeColours(documents.viewOf(textDocument.uri)),
  );
  connection.onCodeLens(async ({ textDocument }) => {
    const view = documents.viewOf(textDocument.uri);
    const found = view ? await lenses(view, documents.dirtyUnder(view.project.entry.root)) : [];
    return found.map(({ span, title }) => ({ range: rangeOf(span), command: { title, command: "" } }));
  });
}

function toSymbol({ name, kind, detail, whole, nameSpan, children }: Heading): DocumentSymbol {
  return {
    name,
    detail,
    kind: symbolKindOf(kind),
    range: rangeOf(whole),
    selectionRange: rangeOf(nameSpan),
    children: children.map(toSymbol),
  };
}

function flatten(found: readonly Heading[], uri: string, containerName?: string): SymbolInformation[] {
  return found.flatMap(({ name, kind, whole, children }) => [
    { name, kind: symbolKindOf(kind), location: { uri, range: rangeOf(whole) }, containerName },
    ...flatten(children, uri, name),
  ]);
}

function encodeColours(view: View | undefined): SemanticTokens {
  const builder = new SemanticTokensBuilder();
  for (const { span, kind, isDeclaration = false, isBuiltIn = false } of view ? colours(view) : []) {
    const { line, character } = rangeOf(span).start;
    const [type, modifiers] = [
      LEGEND.tokenTypes.indexOf(TOKEN_TYPES[kind]),
      Number(isDeclaration) + 2 * Number(isBuiltIn),
    ];
    // Few editors take a token of several lines.
    for (const [below, { length }] of textOf(span)
      .split(/\r\n?|\n/)
      .entries())
      if (length > 0) builder.push(line + below, below === 0 ? character : 0, length, type, modifiers);
  }
  return { data: builder.build().data };
}
