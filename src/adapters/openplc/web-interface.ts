import { WebFailure } from "./web-failure.js";
import type { Reply, WebSession } from "./web-session.js";

export interface Dashboard {
  readonly running: boolean;
  /** The name and file last given to the compiler, whether or not they compiled. */
  readonly name: string;
  readonly file: string;
  /** Seconds since the runtime's process began; `NaN` if it gave none. */
  readonly uptime: number;
}

export type StartReply = "answered" | "broke";

const PROGRESS_PAGE = "<h2>Compiling program</h2>";
const ONLY_V3 =
  "`url` must be the web interface of OpenPLC v3, usually on port 8080; v4's REST API is not supported.";

export function otherCompile(): WebFailure {
  return new WebFailure("The controller is compiling another program.", { verdict: "fail" });
}

/** The pages of OpenPLC v3. It answers most failures with status 200, so each reply is read for proof. */
export class WebInterface {
  private token = "";

  constructor(private readonly session: WebSession) {}

  async logIn(username: string, password: string): Promise<void> {
    const form = await this.session.send("/login").catch((error: unknown) => {
      // v4 shows here as a refused connection or an untrusted certificate.
      throw error instanceof WebFailure ? new WebFailure(`${error.message} ${ONLY_V3}`, error.facts) : error;
    });
    const token = hiddenField(form.text, "csrf_token");
    if (form.status !== 200 || !form.text.includes("OpenPLC Webserver") || token === undefined)
      throw new WebFailure(`${this.session.origin} shows no OpenPLC v3 login form. ${ONLY_V3}`);
    this.token = token;
    const fields = new URLSearchParams({ username, password, csrf_token: token });
    const reply = await this.session.send("/login", fields);
    if (reply.text.includes("Bad credentials"))
      throw new WebFailure("The controller refused the username or password.", { verdict: "invalid" });
    if (reply.redirect !== "/dashboard") throw unexpected("/login", reply);
  }

  async dashboard(): Promise<Dashboard | "compiling"> {
    const reply = await this.page("/dashboard");
    if (reply.text.includes(PROGRESS_PAGE)) return "compiling";
    const status = /<b>Status: <font[^>]*>(Running|Stopped)</.exec(reply.text)?.[1];
    const [name, file, uptime = ""] = ["Program", "File", "Runtime"].map(
      (label) => new RegExp(`<b>${label}:</b> ([^<]*)</p>`).exec(reply.text)?.[1],
    );
    if (!status || name === undefined || file === undefined) throw unexpected("/dashboard", reply);
    return { running: status === "Running", name, file, uptime: Number.parseInt(uptime, 10) };
  }

  /** Adds a program to the controller's list, and gives the file name that the server chose. */
  async upload(bytes: Uint8Array<ArrayBuffer>, name: string, description: string): Promise<string> {
    const form = new FormData();
    form.set("csrf_token", this.token);
    form.set("file", new Blob([bytes]), "program.st");
    const stored = await this.post("/upload-program", form);
    const file = hiddenField(stored.text, "prog_file") ?? "";
    const time = hiddenField(stored.text, "epoch_time");
    if (!/^\d+\.st$/.test(file) || !time) throw unexpected("/upload-program", stored);
    const fields = new URLSearchParams({
      csrf_token: this.token,
      prog_name: name,
      prog_descr: description,
      prog_file: file,
      epoch_time: time,
    });
    const listed = await this.post("/upload-program-action", fields);
    if (listed.text.startsWith("Invalid epoch time"))
      throw new WebFailure("The controller takes no upload while its clock is before 2015. Set its clock.");
    if (!listed.text.includes(`/compile-program?file=${file}`))
      throw unexpected("/upload-program-action", listed);
    return file;
  }

  /** Stops the PLC and starts the compiler. */
  async compile(file: string, name: string): Promise<void> {
    const reply = await this.page(`/compile-program?file=${file}`);
    if (!reply.text.includes(PROGRESS_PAGE)) throw unexpected("/compile-program", reply);
    // A busy server ignores the request and sends the same page. Only the name in its heading differs.
    if (!reply.text.includes(name)) throw otherCompile();
  }

  async compileLog(): Promise<string> {
    return (await this.page("/compilation-logs")).text;
  }

  /**
   * Neither answer says whether the PLC runs. The server starts it first, and then breaks on a
   * declaration that its monitor cannot split, such as one with no space before the colon.
   */
  async start(): Promise<StartReply> {
    const reply = await this.session.send("/start_plc");
    if (reply.status === 500) return "broke";
    if (reply.redirect !== "/dashboard") throw unexpected("/start_plc", reply);
    return "answered";
  }

  private async post(path: string, body: URLSearchParams | FormData): Promise<Reply> {
    const reply = await this.page(path, body);
    if (reply.text.includes(PROGRESS_PAGE)) throw otherCompile();
    return reply;
  }

  private async page(path: string, body?: URLSearchParams | FormData): Promise<Reply> {
    const reply = await this.session.send(path, body);
    if (reply.status !== 200) throw unexpected(path, reply);
    return reply;
  }
}

function hiddenField(page: string, name: string): string | undefined {
  return new RegExp(`<input type='hidden' value='([^']*)'[^>]* name='${name}'`).exec(page)?.[1];
}

function unexpected(path: string, { status, text, redirect }: Reply): WebFailure {
  // A POST's token is checked before its login, so there a lost session gives no redirect.
  const loggedOut = redirect === "/login" || (status === 400 && text.includes("CSRF"));
  return new WebFailure(
    loggedOut
      ? `The controller ended the session at ${path}; it may have restarted.`
      : `The controller gave an unexpected reply to ${path} (HTTP ${status}).`,
  );
}
