import { BLOCKS } from "../../compiler/blocks.js";

// The patterns are Oniguruma's. Braces outside strings and types are not tracked, so a missing one spoils nothing.

interface Rule {
  readonly include?: string;
  readonly name?: string;
  readonly contentName?: string;
  readonly match?: string;
  readonly begin?: string;
  readonly end?: string;
  readonly captures?: Captures;
  readonly beginCaptures?: Captures;
  readonly endCaptures?: Captures;
  readonly patterns?: readonly Rule[];
}

type Captures = Readonly<Record<number, { readonly name: string }>>;

const re = String.raw;

const NAME = re`(?>[\p{ID_Start}_]\p{ID_Continue}*(?:-\p{ID_Continue}+)*)`;
const NAME_END = re`(?!-?\p{ID_Continue})`;
const SPACE = re`[^\S\r\n]`;
const MEMBER_START = re`(?:^|(?<=[{,]))${SPACE}*`;
/** A keyword that an operand follows takes the spaces after it, so that this does not match there. */
const AFTER_OPERAND = re`(?:^|(?<=[\p{ID_Continue}"\])}]))${SPACE}*`;
const LINE_OF_A_MEMBER = re`^(?=${SPACE}*${NAME}${SPACE}*(?:=|${NAME}))`;

const scoped = (scope: string): { name: string } => ({ name: `${scope}.trellis` });
const token = (scope: string, match: string): Rule => ({ ...scoped(scope), match });
const whole = (scope: string): Captures => ({ 0: scoped(scope) });
const groups = (...scopes: string[]): Captures =>
  Object.fromEntries(scopes.map((scope, index) => [index + 1, scoped(scope)]));
const phrase = (match: string, ...scopes: string[]): Rule => ({ match, captures: groups(...scopes) });
const include = (...names: string[]): Rule[] => names.map((name) => ({ include: `#${name}` }));

const comment: Rule[] = [
  token("comment.line.documentation", re`^${SPACE}*///(?!/).*`),
  token("comment.line.double-slash", "//.*"),
];

const header: Rule[] = [
  phrase(re`${MEMBER_START}(import)(?=${SPACE}*")`, "keyword.control.import"),
  {
    begin: re`${MEMBER_START}(param)${SPACE}+(${NAME})`,
    beginCaptures: groups("storage.type.param", "variable.parameter"),
    end: `(?=[=,}])|$|${LINE_OF_A_MEMBER}`,
    patterns: include("type"),
  },
  phrase(
    re`${MEMBER_START}(?:(mandatory)${SPACE}+)?(${Object.keys(BLOCKS).join("|")})${SPACE}+(${NAME})`,
    "storage.modifier",
    "storage.type.block",
    "entity.name.function",
  ),
  phrase(re`(:)${SPACE}*(${NAME}(?:\.${NAME})*)`, "punctuation.separator", "entity.name.type"),
  phrase(
    re`${AFTER_OPERAND}(for)${SPACE}+(${NAME})${SPACE}+(in)${NAME_END}${SPACE}*`,
    "keyword.control.loop",
    "variable.parameter",
    "keyword.control.loop",
  ),
];

const type: Rule[] = [
  ...include("comment", "string"),
  {
    begin: "[{<]",
    end: re`[}>]|${LINE_OF_A_MEMBER}`,
    patterns: [token("support.type.property-name", re`${NAME}(?=${SPACE}*:)`), ...include("type")],
  },
  token("support.type", NAME),
  token("keyword.operator.type", "[|?]"),
  token("punctuation.separator", "[:,]"),
];

const expression: Rule[] = [
  ...include("string"),
  token("support.type.property-name", re`${NAME}(?=${SPACE}*=(?!=))`),
  phrase(re`(if)${NAME_END}${SPACE}*`, "keyword.control.conditional"),
  phrase(
    re`${AFTER_OPERAND}(then|else)${NAME_END}(?!${SPACE}*[=,.\]])${SPACE}*`,
    "keyword.control.conditional",
  ),
  token("constant.language", `(?:true|false|none)${NAME_END}`),
  token("variable.other.readwrite", NAME),
  phrase(re`(\.)${SPACE}*(${NAME})`, "punctuation.accessor", "variable.other.property"),
  token("constant.numeric", "-?[0-9][0-9A-Za-z_]*(?:\\.[0-9][0-9A-Za-z_]*)*"),
  token("keyword.operator.comparison", "[=!]="),
  token("keyword.operator.logical", re`&&|\|\||!`),
  token("keyword.operator.assignment", "="),
  token("punctuation.separator", ","),
];

const quoted = (scope: string, begin: string, end: string): Rule => ({
  ...scoped(scope),
  begin,
  end,
  beginCaptures: whole("punctuation.definition.string.begin"),
  endCaptures: whole("punctuation.definition.string.end"),
  patterns: [
    token("constant.character.escape", re`\\(?:\$\{|[nrt"\\])`),
    {
      ...scoped("meta.template.expression"),
      contentName: "meta.embedded.line.trellis",
      begin: re`\$\{`,
      end: re`\}|$`,
      beginCaptures: whole("punctuation.definition.template-expression.begin"),
      endCaptures: whole("punctuation.definition.template-expression.end"),
      patterns: include("hole"),
    },
  ],
});

const string: Rule[] = [
  // In `"""say "hi""""`, the last three quotes close.
  quoted("string.quoted.triple", '"""', '"""(?!")'),
  quoted("string.quoted.double", '"', '"|$'),
];

const hole: Rule[] = [{ begin: re`\{`, end: re`\}|$`, patterns: include("hole") }, ...include("expression")];

/** The TextMate grammar. Packaging writes it as JSON. */
export const grammar = {
  name: "Trellis",
  scopeName: "source.trellis",
  patterns: include("comment", "header", "expression"),
  repository: Object.fromEntries(
    Object.entries({ comment, header, type, expression, string, hole }).map(([name, patterns]) => [
      name,
      { patterns },
    ]),
  ),
};
