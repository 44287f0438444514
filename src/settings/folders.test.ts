import { homedir } from "node:os";
import { afterEach, beforeEach, expect, it, vi } from "vitest";

vi.mock("node:os", async (original) => ({ ...(await original()), homedir: vi.fn() }));

// The set-up of every test has loaded the file already, with the real home.
vi.resetModules();
const { configFolder, dataFolder } = await import("./folders.js");

const on = (platform) => vi.spyOn(process, "platform", "get").mockReturnValue(platform);
const folders = () => [configFolder(), dataFolder()];

beforeEach(() => {
  homedir.mockReturnValue("/home/me");
  for (const name of ["SAYSO_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "APPDATA", "LOCALAPPDATA"])
    vi.stubEnv(name, undefined);
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

it.each([
  ["linux", ".config/sayso", ".local/share/sayso"],
  ["darwin", "Library/Preferences/sayso", "Library/Application Support/sayso"],
  ["win32", "AppData/Roaming/sayso/Config", "AppData/Local/sayso/Data"],
])("keeps its files where %s has them", (platform, ...paths) => {
  on(platform);
  expect(folders()).toEqual(paths.map((path) => `/home/me/${path}`));
});

it("follows XDG's variables, unless they would lead into the working folder", () => {
  on("linux");
  vi.stubEnv("XDG_CONFIG_HOME", "settings");
  vi.stubEnv("XDG_DATA_HOME", "/data");
  expect(folders()).toEqual(["/home/me/.config/sayso", "/data/sayso"]);
});

it.each([
  ["is empty", () => ""],
  [
    "cannot be found",
    () => {
      throw new Error("uv_os_homedir returned ENOENT");
    },
  ],
])("starts from the root if the home %s", (_, home) => {
  on("linux");
  homedir.mockImplementation(home);
  expect(folders()).toEqual(["/.config/sayso", "/.local/share/sayso"]);
});
