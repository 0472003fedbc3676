// The connection to the host. Being cut off is normal for a phone, so it dials until told to stop.

import { facts } from "./dom.js";

/** @import {Message} from "../../types.js" */

const [ANSWER_TIME, RETURN_TIME] = [1000 * facts.answer_time, 1000 * facts.return_time];

export class Link {
  /**
   * @param {() => string} query which says, to the host and to any proxy, what table is meant
   * @param {(message: Message) => void} heard
   * @param {() => void} lost called when the connection drops. `send` fails until the next welcome
   */
  constructor(query, heard, lost) {
    this.query = query;
    this.heard = heard;
    this.lost = lost;
    /** @type {WebSocket | null} */
    this.socket = null;
    this.probe = new AbortController();
    this.wanted = false;
    this.welcomed = false;
    this.attempts = 0;
    this.patience = ANSWER_TIME; // how long the host may be silent
    this.timer = 0;
    document.addEventListener("visibilitychange", () => this.wake());
    addEventListener("online", () => this.wake());
  }

  /** A socket that slept with the phone may be dead, and not know it for minutes. */
  wake() {
    if (!this.wanted || document.hidden) return;
    this.attempts = 0;
    this.dial();
    this.lost();
  }

  /**
   * Firefox holds back a WebSocket for up to a minute after a few have failed, and Safari's can
   * hang while connecting. So none is opened until the host has answered a plain request.
   */
  async dial() {
    this.hangUp();
    this.wanted = true;
    this.patience = ANSWER_TIME;
    this.expectWithin();
    this.probe = new AbortController();
    const { signal } = this.probe;
    const answer = await fetch(`/?${this.query()}`, { method: "HEAD", signal }).catch(() => null);
    if (signal.aborted) return;
    if (!answer?.ok) return this.retry();
    this.socket = new WebSocket(`${location.origin.replace("http", "ws")}/table?${this.query()}`);
    this.socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    this.socket.onclose = () => this.retry();
    // Everyone is dialling a host that has just come back, and giving up would lengthen its queue.
    if (this.attempts > 1) this.patience = RETURN_TIME;
    this.expectWithin(this.patience);
  }

  /** @param {number} milliseconds */
  dialIn(milliseconds) {
    this.hangUp();
    this.wanted = true;
    this.timer = setTimeout(() => this.dial(), milliseconds);
  }

  hangUp() {
    clearTimeout(this.timer);
    this.probe.abort();
    if (this.socket) {
      this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
    }
    this.socket = null;
    this.wanted = this.welcomed = false;
  }

  /**
   * @param {{type: string}} message
   * @returns {boolean} whether it left. The host hangs up on anything sent before its welcome.
   */
  send(message) {
    if (this.socket?.readyState !== WebSocket.OPEN) return false;
    if (!this.welcomed && !["hello", "pong"].includes(message.type)) return false;
    this.socket.send(JSON.stringify(message));
    return true;
  }

  /** @param {Message} message */
  receive(message) {
    if (message.type === "welcome") {
      this.attempts = 0;
      this.welcomed = true;
      this.patience = 1000 * message.timeout;
    }
    if (message.type === "refused" && message.asking) this.patience = 1000 * facts.greeting_time;
    this.expectWithin(this.patience);
    if (message.type === "ping") this.send({ ...message, type: "pong" });
    else this.heard(message);
  }

  expectWithin(milliseconds = ANSWER_TIME) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.retry(), milliseconds);
  }

  retry() {
    const delays = facts.retry_delays;
    const delay = 1000 * delays[Math.min(this.attempts++, delays.length - 1)];
    this.dialIn(delay * (1 - Math.random() / 2)); // or all of a server's phones would dial at once
    this.lost();
  }
}
