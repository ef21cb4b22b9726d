import { WebFailure } from "./web-failure.js";

export interface Reply {
  readonly status: number;
  readonly text: string;
  /** The path that a redirect names. */
  readonly redirect: string | undefined;
}

/** HTTP with cookies, to one origin only. It follows no redirect and repeats no request. */
export class WebSession {
  readonly origin: string;
  private readonly cookies = new Map<string, string>();

  constructor(
    url: string,
    private readonly signal: AbortSignal,
  ) {
    this.origin = originOf(url);
  }

  /** A GET, or with `body` a POST. */
  async send(path: string, body?: URLSearchParams | FormData): Promise<Reply> {
    const { origin, signal } = this;
    const headers = { cookie: [...this.cookies.values()].join("; ") };
    let response: Response;
    let text: string;
    try {
      const post = body && { method: "POST", body };
      response = await fetch(origin + path, { ...post, headers, signal, redirect: "manual" });
      text = await response.text();
    } catch (error) {
      signal.throwIfAborted();
      throw this.unreachable(error);
    }
    // A session lasts five minutes unless each reply's new cookie is taken.
    for (const line of response.headers.getSetCookie()) {
      const [pair = ""] = line.split(";");
      this.cookies.set(pair.slice(0, pair.indexOf("=")), pair);
    }
    const location = response.headers.get("location");
    const target = location === null ? undefined : URL.parse(location, origin);
    if (target !== undefined && target?.origin !== origin)
      throw new WebFailure(`${origin} redirected to another address, which is never followed.`);
    return { status: response.status, text, redirect: target?.pathname };
  }

  private unreachable(error: unknown): WebFailure {
    const cause: NodeJS.ErrnoException | undefined =
      error instanceof Error && error.cause instanceof Error ? error.cause : undefined;
    if (cause?.message === "bad port")
      return invalidUrl("names a port that Node.js keeps for another protocol");
    return new WebFailure(`The connection to ${this.origin} failed (${cause?.code ?? "no reply"}).`);
  }
}

function originOf(text: string): string {
  const url = URL.parse(text);
  if (!url || !["http:", "https:"].includes(url.protocol))
    throw invalidUrl("is not an http:// or https:// address");
  if (url.username || url.password) throw invalidUrl("holds credentials; use `username` and `password`");
  if (url.href !== `${url.origin}/`) throw invalidUrl("must end after the host and port");
  return url.origin;
}

/** It does not quote the address, which may hold a password. */
function invalidUrl(problem: string): WebFailure {
  return new WebFailure(`\`url\` ${problem}.`, { verdict: "invalid" });
}
