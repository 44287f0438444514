import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { ModelResult } from "../core/model.js";

export interface Metrics {
  countRequest(route: string, status: number, seconds: number): void;
  countAnswers(result: ModelResult): void;
  /** In Prometheus's text format. */
  response(): Promise<Response>;
}

/** No label comes from a caller, so callers can neither leak text into the metrics nor make them grow. */
export function serverMetrics(now: { queued(): number; jobs(): number }): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const gauge = (name: string, help: string, read: () => number): Gauge =>
    new Gauge({
      name,
      help,
      registers,
      collect() {
        this.set(read());
      },
    });
  gauge("sayso_queue_length", "Requests that are being read or answered.", now.queued);
  gauge("sayso_mcp_jobs", "MCP jobs that are running or waiting.", now.jobs);
  const requests = new Counter({
    name: "sayso_requests_total",
    help: "HTTP requests that were answered.",
    labelNames: ["route", "status"],
    registers,
  });
  const durations = new Histogram({
    name: "sayso_request_duration_seconds",
    help: "Time from a request's headers to its response.",
    labelNames: ["route"],
    buckets: [0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120],
    registers,
  });
  const answers = new Counter({
    name: "sayso_answers_total",
    help: "Questions that were answered on the wire routes, by the model that answered.",
    labelNames: ["model"],
    registers,
  });
  return {
    countRequest(route, status, seconds) {
      requests.inc({ route, status });
      durations.observe({ route }, seconds);
    },
    countAnswers({ sources }) {
      for (const { model } of Object.values(sources)) answers.inc({ model });
    },
    response: async () => new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } }),
  };
}
