import { EventEmitter } from "node:events";
import { expect, it, vi } from "vitest";
import { watchdog } from "./watchdog.js";

const timer = vi.hoisted(() => ({}));
vi.mock("node:timers", () => ({ setInterval: (tick) => ({ unref: () => Object.assign(timer, { tick }) }) }));

function watched() {
  const [pulses, onHung] = [new EventEmitter(), vi.fn()];
  const miss = (count) => {
    for (let tick = 0; tick < count; tick++) timer.tick();
  };
  return { ...watchdog(pulses, onHung), onHung, miss, pulse: () => pulses.emit("data") };
}

it("calls a silent process stalled, forgives it at a pulse, and gives it up after 15 missed in a row", () => {
  const { isStalled, onHung, miss, pulse } = watched();
  pulse();
  miss(4);
  expect(isStalled()).toBe(false);
  miss(10);
  expect(isStalled()).toBe(true);
  pulse();
  expect(isStalled()).toBe(false);
  miss(14);
  expect(onHung).not.toHaveBeenCalled();
  miss(1);
  expect(onHung).toHaveBeenCalledExactlyOnceWith(15);
});

it("waits longer for the first pulse", () => {
  const { isStalled, onHung, miss } = watched();
  miss(49);
  expect(isStalled()).toBe(false);
  miss(11);
  expect(onHung).toHaveBeenCalledExactlyOnceWith(60);
});
