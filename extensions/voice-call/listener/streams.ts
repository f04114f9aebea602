import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { safeParseJson } from "openclaw/plugin-sdk/gateway-runtime";
import { type Fields, isRecord, valueAt } from "openclaw/plugin-sdk/plugin-kit";
import { type WebSocket, WebSocketServer } from "ws";
import type { Switchboard } from "../calls/switchboard.ts";
import type { StreamProtocol } from "../carriers/carrier.ts";
import type { StreamLine } from "../media/stream-line.ts";
import { clientAddressOf } from "./proxies.ts";

const MOST_FRAME_BYTES = 64 * 1024;
/** Over a minute of audio. A peer that is this far behind has stopped reading. */
const MOST_UNSENT_BYTES = 1024 * 1024;
/** A carrier sends `connected`, then `start`. */
const MOST_FRAMES_BEFORE_START = 4;

export interface StreamGate {
  /** Takes the connection, unless a limit is reached. */
  admit(request: IncomingMessage, socket: Duplex, head: Buffer): boolean;
  closeAll(): void;
}

/** Lets media streams in. One is pending, and counts against tighter limits, until it has shown a call's token. */
export function streamGate(switchboard: Switchboard, protocol: StreamProtocol): StreamGate {
  const { settings, api } = switchboard.context;
  const { preStartTimeoutMs, maxConnections, maxPendingConnections, maxPendingConnectionsPerIp } = settings.streaming;
  const server = new WebSocketServer({ noServer: true, maxPayload: MOST_FRAME_BYTES });
  const pending = new Map<WebSocket, string>();

  function attach(socket: WebSocket, start: Fields): StreamLine | undefined {
    const { token, streamId } = protocol.readStart(start);
    const line = typeof token === "string" ? switchboard.lineFor(token) : undefined;
    const send = (frame: Fields): void =>
      socket.bufferedAmount > MOST_UNSENT_BYTES ? socket.terminate() : socket.send(JSON.stringify(frame));
    line?.attach({
      play: (audio) => send(protocol.play(audio.toString("base64"), streamId)),
      clear: () => send(protocol.clear(streamId)),
      close: () => socket.close(),
    });
    return line;
  }

  function serve(socket: WebSocket): void {
    const timer = setTimeout(() => socket.terminate(), preStartTimeoutMs);
    let line: StreamLine | undefined;
    let earlyFrames = 0;
    const endPending = (): void => {
      clearTimeout(timer);
      pending.delete(socket);
    };
    socket.on("message", (data) => {
      const frame = safeParseJson(String(data));
      if (!isRecord(frame)) return socket.terminate();
      if (line) {
        const payload = frame.event === "media" && valueAt(frame, ["media", "payload"]);
        if (typeof payload === "string") line.receive(Buffer.from(payload, "base64"));
      } else if (frame.event === "start") {
        line = attach(socket, frame);
        if (line) endPending();
        else socket.terminate();
      } else if (++earlyFrames > MOST_FRAMES_BEFORE_START) socket.terminate();
    });
    socket.on("error", (error) => api.logger.debug(`A media stream failed: ${error.message}`));
    socket.on("close", () => {
      endPending();
      line?.detach();
    });
  }

  return {
    admit(request, socket, head) {
      const address = clientAddressOf(request, settings);
      const isFull =
        server.clients.size >= maxConnections ||
        pending.size >= maxPendingConnections ||
        [...pending.values()].filter((each) => each === address).length >= maxPendingConnectionsPerIp;
      if (isFull) return false;
      server.handleUpgrade(request, socket, head, (webSocket) => {
        pending.set(webSocket, address);
        serve(webSocket);
      });
      return true;
    },
    closeAll() {
      for (const client of server.clients) client.terminate();
    },
  };
}
