import { expect, it } from "vitest";
import { scriptedModel } from "../../src/entries/testing.js";
import { testServer } from "../../src/server/fixtures/servers.js";
import { root } from "../../test/run.js";
import { node22 } from "./node22.js";

it("reads the zstd that @typesafe-ai/sdk sends on Node 22, up to the limit", async () => {
  const model = scriptedModel();
  const { url } = await testServer({ model });
  const source = `
    import { noul, TypeSafeClient } from "@typesafe-ai/sdk";
    const logging = (url, init) => (console.log(new Headers(init.headers).get("content-encoding")), fetch(url, init));
    const client = new TypeSafeClient({ baseURL: "${url}", apiKey: "made-up", fetch: logging });
    for (const words of [500, 300_000, 5_000_000]) {
      const state = Array.from({ length: words }, (_, index) => "é" + (index % 1000)).join(" ");
      const call = client.systemOne({ state, questions: { urgent: noul("Is it urgent?") } });
      console.log(await call.then(({ answers }) => answers.urgent.noul, (error) => error.status));
    }`;
  const { stdout } = await node22(["--input-type=module", "-e", source], root);
  expect(stdout.trim().split("\n")).toEqual(["zstd", "0.5", "zstd", "0.5", "zstd", "413"]);
  expect(model.calls[1].input).toBe(Array.from({ length: 300_000 }, (_, index) => `é${index % 1000}`).join(" "));
});
