/** A line of a plan that may name files. */
export interface Item {
  readonly line: number;
  readonly text: string;
  /** The headings, labels and items that it stands under, the outermost first. */
  readonly titles: readonly string[];
  readonly form: "item" | "row" | "code" | "prose" | "heading";
}

interface Title {
  /** Headings rank by level, then labels, then list items by their indent. */
  readonly rank: number;
  readonly text: string;
}

const LABEL = 10;
const ITEM = 20;
const BULLET =
  /^(\s*)(?:[-*+]\s+|[•·◦▪]\s*|\d+[.)]\s+|[(（]?\d+[、）．]\s*|\(\d+\)\s*)(?:\[[ xX~-]?\]\s*)?(.*)$/u;

/** A line of a drawn folder tree. */
const BRANCH = /^([\s│]*)[├└]─+\s*(.*)$/;

/** The lines of a Markdown text, each with what it stands under. */
export function itemsOf(markdown: string): Item[] {
  const lines = markdown
    .replace(/<!--[^]*?(?:-->|$)/g, (comment) => comment.replace(/[^\r\n]/g, ""))
    .split(/\r\n?|\n/)
    .map((line) =>
      line
        .replace(/^(?:\s*>)+ ?/, "")
        .replace(/[\u00a0\u3000]/g, " ")
        .replaceAll("\t", "    ")
        .trimEnd(),
    );
  const items: Item[] = [];
  let titles: Title[] = [];
  let fence: string | undefined;
  let header: string[] = [];
  let isLabelUsed = false;
  const close = (rank: number): void => void (titles = titles.filter((title) => title.rank < rank));
  for (const [index, written] of lines.entries()) {
    const add = (form: Item["form"], text: string, ...more: string[]): void =>
      void items.push({
        line: index + 1,
        form,
        text,
        titles: [...titles.map((title) => title.text), ...more],
      });
    const open = (rank: number, form: Item["form"], text: string): void => {
      close(rank);
      add(form, text);
      titles.push({ rank, text });
    };
    const text = written.trim();
    const next = lines[index + 1]?.trim() ?? "";
    const marks = /^(?:`{3,}(?!.*`)|~{3,})/.exec(text)?.[0];
    const [heading, bullet] = [/^(#{1,6})\s*(.*)$/.exec(text), BULLET.exec(written)];
    const branch = BRANCH.exec(written);
    // A whole answer is often wrapped in a fence of Markdown.
    if (marks && !fence && /^.{3,}(?:markdown|md)$/i.test(text)) continue;
    if (marks && (!fence || (marks.startsWith(fence) && marks === text))) fence = fence ? undefined : marks;
    else if (branch) open(ITEM + 1 + (branch[1]?.length ?? 0), "item", branch[2] ?? "");
    else if (fence && /^\S+\/$/.test(text) && BRANCH.test(next)) open(ITEM, "item", text);
    else if (fence) {
      close(ITEM);
      if (!BRANCH.test(next)) add("code", text);
    } else if (text === "") header = [];
    else if (isRule(text)) continue;
    else if (heading) open(heading[1]?.length ?? 1, "heading", heading[2] ?? "");
    else if (text.includes("|") && next.includes("|") && isRule(next)) header = cellsOf(text);
    else if (text.includes("|") && (header.length > 0 || text.startsWith("|"))) {
      const cells = cellsOf(text);
      const column = Math.max(
        header.findIndex((cell) => /file|path|文件|路径/i.test(cell)),
        header.length > 0 ? -1 : 0,
      );
      const at =
        column < 0
          ? Math.max(
              cells.findIndex((cell) => /[./]\w/.test(cell)),
              0,
            )
          : column;
      add(
        "row",
        [cells[at], ...cells.filter((_cell, position) => position !== at)].join(" — "),
        header[at] ?? "",
      );
      isLabelUsed = true;
    } else if (bullet) {
      open(ITEM + (bullet[1]?.length ?? 0), "item", bullet[2] ?? "");
      isLabelUsed = true;
    } else if (/^(?:={3,}|-{3,})$/.test(next)) open(next.startsWith("=") ? 1 : 2, "heading", text);
    else if (/^\s/.test(written) && titles.some(({ rank }) => rank >= ITEM)) {
      const last = items.pop();
      if (last) items.push({ ...last, text: `${last.text} ${text}` });
    } else if (
      /[:：][*_]*$|^(\*\*|__)[^*]+\1$/.test(text) ||
      (BULLET.test(next) && !isLabelUsed && !titles.some(({ rank }) => rank === LABEL))
    ) {
      open(LABEL, "prose", text);
      isLabelUsed = false;
    } else {
      close(isLabelUsed ? LABEL : ITEM);
      isLabelUsed = false;
      if (BULLET.test(next || (lines[index + 2] ?? "")) && !titles.some(({ rank }) => rank === LABEL))
        open(LABEL, "prose", text);
      else add("prose", text);
    }
  }
  return items;
}

function isRule(text: string): boolean {
  return /^[-=*_|: ]{3,}$/.test(text) && /[-=*_]/.test(text);
}

function cellsOf(row: string): string[] {
  return row
    .replace(/^\||\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());
}
