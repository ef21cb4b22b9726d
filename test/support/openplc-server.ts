import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const PASSWORD = "s3cret p&ss+wörd/(1)";
export const SUCCESS = "Compilation finished successfully!";
export const FAILURE = "Compilation finished with errors!";

interface Answer {
  readonly status?: number;
  readonly text?: string;
  readonly location?: string;
}

/** Runs before a request is served. It may change the controller, and may answer in its place. */
export type Hook = (plc: OpenPlcServer) => Answer | "reset" | "hang" | void;

const redirect = (location: string): Answer => ({ status: 302, location });
const hidden = (name: string, value: string, id = ""): string =>
  `<input type='hidden' value='${value}' ${id} name='${name}'/>`;

/** A stand-in for OpenPLC v3's web interface, with its habits: most failures answer 200. */
export class OpenPlcServer {
  url = "";
  readonly requests: string[] = [];
  readonly files = new Map<string, Buffer>();
  readonly programs = new Map<string, string>();
  /** The program last given to the compiler, which the dashboard shows. */
  current = { name: "old", file: "1.st" };
  /** The file that was last compiled with success, and the one whose process runs. */
  built = "1.st";
  running: string | undefined = "1.st";
  uptime = "86400";
  /** The compiler's lines that no request has read yet. */
  unread = "";
  /** How many more requests find the compiler at work. */
  busyFor = 0;
  /** What the next compile prints; `undefined` if the compiler cannot be spawned. */
  compilerOutput: string | undefined = `POUS.c\n${SUCCESS}\n`;
  compileLasts = 0;
  starts = true;
  private log = "";
  private key = 0;
  private readonly hooks = new Map<string, Hook>();
  private readonly server = createServer((request, response) => void this.serve(request, response));

  static async start(): Promise<OpenPlcServer> {
    const plc = new OpenPlcServer();
    await new Promise<void>((resolve) => plc.server.listen(0, "127.0.0.1", resolve));
    plc.url = `http://127.0.0.1:${(plc.server.address() as AddressInfo).port}`;
    onTestFinished(() => plc.close());
    return plc;
  }

  close(): Promise<void> {
    this.server.closeAllConnections();
    return new Promise((resolve) => this.server.close(() => resolve()));
  }

  /** `request` is such as `GET /dashboard`; `GET /dashboard#2` is the second of those. */
  on(request: string, hook: Hook): void {
    this.hooks.set(request.includes("#") ? request : `${request}#1`, hook);
  }

  /** As a restart does, which draws a new key for the cookies. */
  forgetSessions(): void {
    this.key++;
  }

  private async serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url!, this.url);
    const route = `${request.method} ${url.pathname}`;
    const body = new Response(await buffer(request), {
      headers: { "content-type": request.headers["content-type"] ?? "" },
    });
    const form = request.method === "POST" ? await body.formData() : undefined;
    this.requests.push(route);
    const hooked = this.hooks.get(`${route}#${this.requests.filter((each) => each === route).length}`)?.(
      this,
    );
    if (hooked === "hang") return;
    if (hooked === "reset") return void request.socket.resetAndDestroy();
    // Only the last reply's cookie holds, which stands for the five minutes that a real one lasts.
    const cookie = (age: number): string => `session=${this.key}.${this.requests.length - age}`;
    const [given, user] = (request.headers.cookie ?? "").split("~");
    const session = { known: given === cookie(1), user: given === cookie(1) ? user : undefined };
    const { status = 200, text, location } = hooked ?? (await this.answer(route, url, form, session));
    this.busyFor = Math.max(this.busyFor - 1, 0);
    response.writeHead(status, {
      connection: "close",
      "set-cookie": `${cookie(0)}~${session.user ?? ""}; HttpOnly; Path=/`,
      ...(location && { location }),
    });
    response.end(text);
  }

  private answer(
    route: string,
    url: URL,
    form: FormData | undefined,
    session: { known: boolean; user: string | undefined },
  ): Answer | Promise<Answer> {
    const field = (name: string) => form?.get(name) as string;
    const token = `token.${this.key}`;
    const loginPage = `OpenPLC Webserver ${hidden("csrf_token", token)}`;
    if (form && (!session.known || field("csrf_token") !== token)) return { status: 400, text: "CSRF" };
    if (route === "GET /login") return { text: loginPage };
    if (route === "POST /login") {
      if (field("username") !== "openplc" || field("password") !== PASSWORD)
        return { text: `${loginPage} Bad credentials` };
      session.user = "openplc";
      return redirect("/dashboard");
    }
    if (!session.user) return redirect("/login");
    if (route === "GET /compilation-logs") {
      if (this.busyFor === 0) [this.log, this.unread] = [this.log + this.unread, ""];
      return { text: this.log };
    }
    if (route === "GET /start_plc") {
      if (this.starts && this.busyFor === 0 && !this.running) [this.running, this.uptime] = [this.built, "1"];
      // The monitor reads the program after the start, and breaks on a colon that touches an address.
      const breaks = / AT %\S+:/.test(String(this.files.get(this.current.file)));
      return breaks ? { status: 500 } : redirect("/dashboard");
    }
    if (this.busyFor > 0) return this.progressPage();
    switch (route) {
      case "GET /dashboard":
        return this.dashboard();
      case "POST /upload-program":
        return this.store(form!.get("file") as Blob);
      case "POST /upload-program-action":
        this.programs.set(field("prog_file"), field("prog_name"));
        return { text: `<meta content="0; url=/compile-program?file=${field("prog_file")}">` };
      case "GET /compile-program":
        return this.compile(url.searchParams.get("file")!);
      default:
        return { status: 404 };
    }
  }

  private async store(upload: Blob): Promise<Answer> {
    const file = `${4711 + this.files.size}.st`;
    this.files.set(file, Buffer.from(await upload.arrayBuffer()));
    return {
      text:
        hidden("prog_file", file, "id='prog_file'") + hidden("epoch_time", "1700000000", "id='epoch_time'"),
    };
  }

  private compile(file: string): Answer {
    const name = this.programs.get(file);
    if (name === undefined) return { status: 500 };
    [this.current, this.running, this.log] = [{ name, file }, undefined, ""];
    if (this.compilerOutput !== undefined) {
      [this.unread, this.busyFor] = [this.compilerOutput, this.compileLasts + 1];
      if (this.compilerOutput.endsWith(`\n${SUCCESS}\n`)) this.built = file;
    }
    return this.progressPage();
  }

  private progressPage(): Answer {
    return { text: `<span>Compiling: </span>${this.current.name}<h2>Compiling program</h2>` };
  }

  private dashboard(): Answer {
    const lines = [
      `<b>Status: <font color = 'x'>${this.running ? "Running" : "Stopped"}</font></b>`,
      `<b>Program:</b> ${this.current.name}`,
      `<b>File:</b> ${this.current.file}`,
      `<b>Runtime:</b> ${this.running ? `${this.uptime}\n` : "N/A"}`,
    ];
    return { text: lines.map((line) => `<p>${line}</p>`).join("") };
  }
}
