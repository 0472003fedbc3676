// The connection to the host. Being cut off is normal for a phone, so it dials until told to stop.

/** @import {Message} from "./types.js" */

const RETRY_DELAYS = [50, 300, 1000, 2000];
const ANSWER_TIME = 5000;

export class Link {
  /**
   * @param {string} url
   * @param {(message: Message) => void} heard
   * @param {() => void} lost
   */
  constructor(url, heard, lost) {
    this.url = url;
    this.heard = heard;
    this.lost = lost;
    /** @type {WebSocket | null} */
    this.socket = null;
    this.wanted = false;
    this.attempts = 0;
    this.patience = ANSWER_TIME; // how long the host may be silent
    this.timer = 0;
    // A socket that slept with the phone may be dead, and not know it for minutes.
    const wake = () => this.wanted && !document.hidden && this.dial();
    document.addEventListener("visibilitychange", wake);
    addEventListener("online", wake);
  }

  dial() {
    this.hangUp();
    this.wanted = true;
    this.patience = ANSWER_TIME;
    this.socket = new WebSocket(this.url);
    this.socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    this.socket.onclose = () => this.retry();
    this.expectWithin(ANSWER_TIME);
  }

  /** @param {number} milliseconds */
  dialIn(milliseconds) {
    this.hangUp();
    this.wanted = true;
    this.timer = setTimeout(() => this.dial(), milliseconds);
  }

  hangUp() {
    clearTimeout(this.timer);
    if (this.socket) {
      this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
    }
    this.socket = null;
    this.wanted = false;
  }

  /** @param {{type: string}} message */
  send(message) {
    if (this.socket?.readyState !== WebSocket.OPEN) return false;
    this.socket.send(JSON.stringify(message));
    if (message.type === "move") this.expectWithin(ANSWER_TIME);
    return true;
  }

  /** @param {Message} message */
  receive(message) {
    if (message.type === "welcome") {
      this.attempts = 0;
      this.patience = 1000 * message.timeout;
    }
    this.expectWithin(this.patience);
    if (message.type === "ping") this.send({ ...message, type: "pong" });
    else this.heard(message);
  }

  /** @param {number} milliseconds */
  expectWithin(milliseconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.retry(), milliseconds);
  }

  retry() {
    this.dialIn(RETRY_DELAYS[Math.min(this.attempts++, RETRY_DELAYS.length - 1)]);
    this.lost();
  }
}
