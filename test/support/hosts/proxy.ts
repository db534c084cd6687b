import type { Env } from "./process.ts";

export interface RefusingProxy {
  /** Sends all that is not for loopback to this proxy. */
  env: Env;
  /** The first line of each request that it refused. */
  refused: string[];
  stop(): void;
}

/** Starts a proxy on loopback that forwards nothing. */
export function startProxy(): RefusingProxy {
  const refused: string[] = [];
  const server = Bun.listen({
    hostname: "127.0.0.1",
    port: 0,
    socket: {
      data(socket, data) {
        refused.push(data.toString().split("\r\n", 1).join());
        socket.end("HTTP/1.1 403 Forbidden\r\ncontent-length: 0\r\nconnection: close\r\n\r\n");
      },
    },
  });
  const url = `http://127.0.0.1:${server.port}`;
  return { env: { HTTP_PROXY: url, HTTPS_PROXY: url, NO_PROXY: "127.0.0.1" }, refused, stop: () => server.stop(true) };
}
