import { once } from "node:events";
import { createServer } from "node:http";

/** Serves `handler` on a free loopback port. */
export async function serve(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  return { server, port, url: `http://127.0.0.1:${port}`, close };
}

export async function freePort() {
  const { port, close } = await serve(() => {});
  close();
  return port;
}
