// The real programs, each on a free loopback port with a folder of its own.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const root = join(import.meta.dirname, "../..");
const binary = join(root, "bin/punchcard");

export const adminKey = "admin-key-for-the-browser-tests-0123456789";
export const analystKey = "analyst-key-for-the-browser-tests-0123456789";
export const jwtSecret = "jwt-secret-for-the-browser-tests-0123456789";

/** Starts a program, and waits for it to print its address. */
async function start(command: string, args: string[], cwd: string, env: Record<string, string>) {
  const child = spawn(command, args, { cwd, env: { PATH: process.env.PATH, ...env } });
  const exited = once(child, "exit");
  let output = "";
  const url = await new Promise<string>((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        const address = /(http:\/\/127\.0\.0\.1:\d+)\D/.exec(output)?.[1];
        if (address) resolve(address);
      });
    }
    exited.then(() => reject(new Error(`${command} stopped:\n${output}`)), reject);
  });
  async function stop() {
    child.kill();
    await exited;
  }
  return { url, output: () => output, stop };
}

export type Server = Awaited<ReturnType<typeof startServer>>;

export async function startServer(
  args: string[] = [],
  env: Record<string, string> = {
    PUNCHCARD_ADMIN_KEY: adminKey,
    PUNCHCARD_ANALYST_KEY: analystKey,
    PUNCHCARD_JWT_SECRET: jwtSecret,
  },
) {
  const folder = mkdtempSync(join(tmpdir(), "punchcard-"));
  const server = await start(binary, ["serve", "--listen", "127.0.0.1:0", ...args], folder, env);
  return {
    ...server,
    /** Asks the API directly, with the admin key. */
    async ask(query: string, variables: object = {}) {
      const response = await fetch(`${server.url}/graphql`, {
        method: "POST",
        headers: { Authorization: `Bearer ${adminKey}`, "Content-Type": "application/json" },
        body: JSON.stringify({ query, variables }),
      });
      const { data, errors } = await response.json();
      if (errors) throw new Error(JSON.stringify(errors));
      return data;
    },
    import(csv: string) {
      writeFileSync(join(folder, "sign-ins.csv"), csv);
      execFileSync(binary, ["import", "sign-ins.csv"], { cwd: folder, env, stdio: "pipe" });
    },
    async stop() {
      await server.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export const startExample = (server: Server, userId: string) =>
  start(process.execPath, ["server.js"], join(root, "examples/check-in"), {
    PUNCHCARD_URL: server.url,
    PUNCHCARD_JWT_SECRET: jwtSecret,
    USER_ID: userId,
    PORT: "0",
  });
