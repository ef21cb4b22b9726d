import { EOF, type IToken } from "chevrotain";
import type { Reporter, Source } from "../diagnostic.js";
import type {
  ChartElement,
  ConfigurationDeclaration,
  Declaration,
  InstanceDeclaration,
  PouDeclaration,
  Resource,
  TaskDeclaration,
  TypeDeclaration,
  VariableBlock,
} from "./ast.js";
import { tokenize, type Tokens } from "./lexer.js";
import { SyntaxProblem } from "./problems.js";
import { K, Qualifier, spanOf, T } from "./tokens.js";
import { VariableGrammar } from "./variable-grammar.js";

export interface ParsedFile extends Tokens {
  readonly source: Source;
  readonly declarations: readonly Declaration[];
}

type Contents = Pick<PouDeclaration, "blocks" | "body" | "chart">;

class FileGrammar extends VariableGrammar {
  constructor() {
    super();
    this.performSelfAnalysis();
  }

  parse(file: string, tokens: readonly IToken[]): Declaration[] {
    this.file = file;
    // Chevrotain pads the array that it is given.
    this.input = [...tokens];
    const declarations = this.declarations();
    const [error] = this.errors;
    if (!error) return declarations;
    const next = tokens.indexOf(error.token);
    const previous = tokens.at(next < 0 ? -1 : next - 1) ?? error.token;
    const belongsBefore = error.token.tokenType === EOF || error.message.startsWith("Expected `;`");
    throw new SyntaxProblem("syntax", spanOf(belongsBefore ? previous : error.token, file), error.message);
  }

  private readonly declarations = this.RULE("declarations", (): Declaration[] => {
    const declarations: Declaration[] = [];
    this.MANY(() =>
      this.OR([
        { ALT: () => declarations.push(this.SUBRULE(this.program)) },
        { ALT: () => declarations.push(this.SUBRULE(this.functionBlock)) },
        { ALT: () => declarations.push(this.SUBRULE(this.function)) },
        { ALT: () => declarations.push(this.SUBRULE(this.configuration)) },
        { ALT: () => declarations.push(this.SUBRULE(this.variableBlock)) },
        { ALT: () => this.CONSUME(T.Semicolon) },
        {
          ALT: () => {
            this.CONSUME(K.TYPE);
            this.MANY2(() => declarations.push(this.SUBRULE(this.typeDeclaration)));
            this.CONSUME(K.END_TYPE);
          },
        },
      ]),
    );
    return declarations;
  });

  private readonly typeDeclaration = this.RULE("typeDeclaration", (): TypeDeclaration => {
    const first = this.LA(1);
    const name = this.SUBRULE(this.name);
    this.CONSUME(T.Colon);
    const type = this.SUBRULE(this.typeSyntax);
    const initial = this.OPTION(() => (this.CONSUME(T.Assign), this.SUBRULE(this.initializer)));
    this.OPTION2(() => this.CONSUME(T.Semicolon));
    return { kind: "type", span: this.spanFrom(first), name, type, initial };
  });

  private readonly variableBlocks = this.RULE("variableBlocks", (): VariableBlock[] => {
    const blocks: VariableBlock[] = [];
    this.MANY(() => blocks.push(this.SUBRULE(this.variableBlock)));
    return blocks;
  });

  private readonly contents = this.RULE("contents", (): Contents => {
    const blocks = this.SUBRULE(this.variableBlocks);
    const chart: ChartElement[] = [];
    this.MANY({ GATE: () => this.seesChart(), DEF: () => chart.push(this.SUBRULE(this.chartElement)) });
    const body = this.OPTION({ GATE: () => chart.length === 0, DEF: () => this.SUBRULE(this.body) });
    return { blocks, body: body ?? [], chart };
  });

  private readonly program = this.RULE("program", (): PouDeclaration => {
    const first = this.CONSUME(K.PROGRAM);
    const name = this.SUBRULE(this.name);
    const contents = this.SUBRULE(this.contents);
    this.CONSUME(K.END_PROGRAM);
    return { kind: "program", span: this.spanFrom(first), name, ...contents };
  });

  private readonly functionBlock = this.RULE("functionBlock", (): PouDeclaration => {
    const first = this.CONSUME(K.FUNCTION_BLOCK);
    const name = this.SUBRULE(this.name);
    const contents = this.SUBRULE(this.contents);
    this.CONSUME(K.END_FUNCTION_BLOCK);
    return { kind: "block", span: this.spanFrom(first), name, ...contents };
  });

  private readonly function = this.RULE("function", (): PouDeclaration => {
    const first = this.CONSUME(K.FUNCTION);
    const name = this.SUBRULE(this.name);
    const result = this.OPTION(() => (this.CONSUME(T.Colon), this.SUBRULE(this.typeSyntax)));
    const contents = this.SUBRULE(this.contents);
    this.CONSUME(K.END_FUNCTION);
    return { kind: "function", span: this.spanFrom(first), name, result, ...contents };
  });

  private readonly configuration = this.RULE("configuration", (): ConfigurationDeclaration => {
    const first = this.CONSUME(K.CONFIGURATION);
    const name = this.SUBRULE(this.name);
    const blocks = this.SUBRULE(this.variableBlocks);
    const resources: Resource[] = [];
    this.MANY(() => {
      this.CONSUME(K.RESOURCE);
      const resourceName = this.SUBRULE2(this.name);
      this.CONSUME(K.ON);
      const heading = { name: resourceName, processor: this.SUBRULE3(this.name) };
      resources.push({ heading, blocks: this.SUBRULE2(this.variableBlocks), ...this.SUBRULE(this.schedule) });
      this.CONSUME(K.END_RESOURCE);
    });
    this.OPTION({
      GATE: () => resources.length === 0,
      DEF: () => resources.push({ blocks: [], ...this.SUBRULE2(this.schedule) }),
    });
    this.CONSUME(K.END_CONFIGURATION);
    return { kind: "configuration", span: this.spanFrom(first), name, blocks, resources };
  });

  private readonly schedule = this.RULE("schedule", (): Pick<Resource, "tasks" | "instances"> => {
    const tasks: TaskDeclaration[] = [];
    const instances: InstanceDeclaration[] = [];
    this.MANY(() => {
      this.OR([
        { ALT: () => instances.push(this.SUBRULE(this.instance)) },
        {
          ALT: () => {
            this.CONSUME(K.TASK);
            tasks.push({ name: this.SUBRULE(this.name), settings: this.SUBRULE(this.argumentList) });
          },
        },
      ]);
      this.CONSUME(T.Semicolon);
    });
    return { tasks, instances };
  });

  private readonly instance = this.RULE("instance", (): InstanceDeclaration => {
    this.CONSUME(K.PROGRAM);
    this.OPTION(() => this.CONSUME(Qualifier));
    const name = this.SUBRULE(this.name);
    const task = this.OPTION2(() => (this.CONSUME(K.WITH), this.SUBRULE2(this.name)));
    this.CONSUME(T.Colon);
    const program = this.SUBRULE3(this.name);
    return { name, task, program, connections: this.OPTION3(() => this.SUBRULE(this.argumentList)) ?? [] };
  });
}

let grammar: FileGrammar | undefined;

/** A file with a mistake gives one message and no declarations: what follows a mistake is guesswork. */
export function parse(source: Source, reporter: Reporter): ParsedFile {
  const unparsed = { source, tokens: [], comments: [], declarations: [] };
  const lexed = tokenize(source, reporter);
  if (!lexed) return unparsed;
  try {
    return {
      source,
      ...lexed,
      declarations: (grammar ??= new FileGrammar()).parse(source.name, lexed.tokens),
    };
  } catch (error) {
    if (!(error instanceof SyntaxProblem)) throw error;
    reporter.error(error.rule, error.span, error.message);
    return unparsed;
  }
}
