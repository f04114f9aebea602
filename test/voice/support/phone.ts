// The far end of a simulated call, whichever carrier connects it.
import { once } from "node:events";
import { WebSocket } from "ws";

export const OUR_NUMBER = "+15550001234";
export const THEIR_NUMBER = "+15550005678";

export class Phone {
  /** What the carrier's own voice has said. */
  heard = [];
  /** Each audio frame of the media stream, with the time at which it came. */
  frames = [];
  clearCount = 0;
  /** Each webhook as it was sent, for sending again. */
  webhooks = [];
  isUp = true;

  constructor(carrier, id, from, to) {
    Object.assign(this, { carrier, id, from, to });
  }

  async post(webhook) {
    this.webhooks.push(webhook);
    return this.carrier.deliver(webhook);
  }

  /** `protocol` has the `start` frame, and the shapes of the gateway's `play` and `clear` frames. */
  async openStream(url, { start, isPlay, isClear }) {
    this.stream = { url, start };
    this.socket = new WebSocket(url);
    this.socket.on("error", () => {});
    this.socket.on("message", (data) => {
      const at = performance.now();
      const frame = JSON.parse(data);
      if (isPlay(frame)) this.frames.push({ at, audio: Buffer.from(frame.media.payload, "base64") });
      else if (isClear(frame)) this.clearCount++;
      else this.carrier.faults.push(`An unknown stream frame: ${data}`);
    });
    await once(this.socket, "open");
    this.socket.send(JSON.stringify({ event: "connected" }));
    this.socket.send(JSON.stringify(start));
  }

  sendAudio(muLaw) {
    for (let at = 0; at < muLaw.length; at += 160) {
      const payload = muLaw.subarray(at, at + 160).toString("base64");
      this.socket.send(JSON.stringify({ event: "media", media: { track: "inbound", payload } }));
    }
  }

  /** The person hangs up, or the carrier does it for us. */
  async hangUp(cause) {
    if (!this.isUp) return;
    this.isUp = false;
    this.socket?.close();
    await this.reportEnd(cause);
  }
}
