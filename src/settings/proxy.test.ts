import dns from "node:dns";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { getGlobalDispatcher, ProxyAgent, setGlobalDispatcher } from "undici";
import { beforeEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { sayso, scratchFolder } from "../../test/run.js";
import { hostedModel, probabilityOf } from "../entries/index.js";
import { failureOf, fakeEndpoint, ownHome, rawServer, setVariables } from "../models/hosted/fixtures/servers.js";
import { download } from "../models/local/pull/hub.js";
import { fetchByProxy, isLoopback } from "./proxy.js";

const KEY = "sk-made-up-0123456789";

beforeEach(() => {
  const names = Object.keys(process.env).filter((name) => /_proxy$/i.test(name));
  setVariables(Object.fromEntries(names.map((name) => [name, undefined])));
  // Every name is this machine, so that no test asks a name server.
  const real = dns.lookup;
  const lookup = vi.spyOn(dns, "lookup").mockImplementation((_, ...rest) => real("127.0.0.1", ...rest));
  return () => lookup.mockRestore();
});

/** A proxy that passes plain requests on to `server`, and refuses tunnels. */
async function proxyTo(server) {
  const seen = [];
  const proxy = await rawServer((message, response) => {
    seen.push(message.url);
    const { method, headers } = message;
    const onward = request(server.url + new URL(message.url).pathname, { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    message.pipe(onward);
  });
  proxy.server.on("connect", (message, socket) => {
    seen.push(message.headers);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  return { seen, proxy: proxy.url };
}

async function behindProxy(host) {
  const fake = await fakeEndpoint({ script: { answer: 0.75 } });
  return { endpoint: fake.endpoints.decisions.replace("127.0.0.1", host), ...(await proxyTo(fake)) };
}

const askAt = (endpoint, options = {}) =>
  probabilityOf("text", "Is it?", { model: hostedModel({ endpoint, model: "m", apiKey: KEY, ...options }) });

describe("a hosted model", () => {
  it.each(["HTTP_PROXY", "http_proxy", "ALL_PROXY"])("goes through the proxy in %s", async (name) => {
    const { endpoint, seen, proxy } = await behindProxy("box.test");
    setVariables({ [name]: proxy });
    expect([await askAt(endpoint), seen]).toEqual([0.75, [endpoint]]);
  });

  it("tunnels https, so the proxy never sees the key", async () => {
    const { endpoint, seen, proxy } = await behindProxy("box.test");
    setVariables({ https_proxy: new URL(proxy).host });
    expect(await failureOf(askAt(endpoint.replace("http", "https")))).toMatchObject({
      message: expect.stringMatching(/could not connect .*the proxy answered 403/),
      uncertain: false,
    });
    expect(seen).toEqual([expect.objectContaining({ host: new URL(endpoint).host })]);
    expect(JSON.stringify(seen)).not.toContain(KEY);
  });

  it("goes through a SOCKS proxy, which is told the name", async () => {
    const { endpoint } = await behindProxy("box.test");
    const asked = [];
    const socks = createServer(async (socket) => {
      await once(socket, "data");
      socket.write(Buffer.from([5, 0]));
      const [wanted] = await once(socket, "data");
      asked.push(wanted.subarray(5, -2).toString());
      socket.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      socket.pipe(connect(new URL(endpoint).port, "127.0.0.1")).pipe(socket);
    });
    await once(socks.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void socks.close());
    setVariables({ ALL_PROXY: `socks5h://127.0.0.1:${socks.address().port}` });
    expect([await askAt(endpoint), asked]).toEqual([0.75, ["box.test"]]);
  });

  it("goes direct for NO_PROXY, for another scheme's proxy, and with a given fetch", async () => {
    const { endpoint, seen, proxy } = await behindProxy("box.test");
    setVariables({ HTTPS_PROXY: proxy });
    await askAt(endpoint);
    setVariables({ HTTP_PROXY: proxy });
    await askAt(endpoint, { fetch });
    setVariables({ NO_PROXY: "other.test,box.test" });
    expect([await askAt(endpoint), seen]).toEqual([0.75, []]);
  });

  it("names a wrong proxy variable without its password", async () => {
    const { endpoint, proxy } = await behindProxy("box.test");
    setVariables({ ALL_PROXY: proxy.replace("http://", "ftp://me:secret@") });
    expect((await failureOf(askAt(endpoint))).message).toMatch(/^(?!.*secret)the proxy variable is not/s);
  });
});

describe("loopback", () => {
  it.each(["127.0.0.1", "127.1", "0x7f000001", "2130706433", "LOCALHOST", "localhost.", "app.localhost"])(
    "is never proxied as %s, not even where the program has made its proxy the default",
    async (host) => {
      const { endpoint, seen, proxy } = await behindProxy(host);
      setVariables({ HTTP_PROXY: proxy, ALL_PROXY: proxy });
      const usual = getGlobalDispatcher();
      onTestFinished(() => setGlobalDispatcher(usual));
      setGlobalDispatcher(new ProxyAgent(proxy));
      expect([await askAt(endpoint), seen]).toEqual([0.75, []]);
    },
  );

  it("has other spellings too, and look-alikes", () => {
    const own = ["127.8.9.1", "0", "[::1]", "[0:0::1]", "[::]", "[::ffff:127.0.0.1]", "localhost.localdomain"];
    const others = ["127.0.0.1.box.test", "localhost.test", "mylocalhost", "128.0.0.1", "[::2]", "[::ffff:7f:1]"];
    expect([...own, ...others].filter((host) => isLoopback(`http://${host}:80/`))).toEqual(own);
  });

  it("is never proxied by the command line", async () => {
    const { endpoint, seen, proxy } = await behindProxy("127.0.0.1");
    ownHome({ decisions: { endpoint, model: "m", api_key: KEY } });
    const { stdout } = await sayso(["ask", "Is it?", "--text", "text", "--json"], { env: { HTTP_PROXY: proxy } });
    expect([JSON.parse(stdout).answers.answer.probability, seen]).toEqual([0.75, []]);
  });
});

it.each([
  ["hub.test", "127.0.0.1", "hub.test"],
  ["127.0.0.1", "files.test", "files.test"],
])("downloads from %s, redirected to %s, with only %s through the proxy", async (first, second, proxied) => {
  const at = (host) => hub.url.replace("127.0.0.1", host);
  const hub = await rawServer(({ url }, response) =>
    url === "/file" ? response.end("weights") : response.writeHead(302, { location: `${at(second)}/file` }).end(),
  );
  const { seen, proxy } = await proxyTo(hub);
  setVariables({ HF_ENDPOINT: at(first), ALL_PROXY: proxy });
  const target = join(scratchFolder(), "w.bin");
  await download({ repository: "test/tiny", revision: "abc" }, { path: "w.bin" }, target, () => {});
  expect([readFileSync(target, "utf8"), seen.map((url) => new URL(url).hostname)]).toEqual(["weights", [proxied]]);
});

it.each(["127.0.0.1", "box.test"])("waits for a silent %s as long as it is told, in place of 300 s", async (host) => {
  const silent = await rawServer(() => {});
  setVariables({ HTTP_PROXY: silent.url });
  const { cause } = await failureOf(fetchByProxy(silent.url.replace("127.0.0.1", host), {}, 1));
  expect(cause.code).toBe("UND_ERR_HEADERS_TIMEOUT");
});
