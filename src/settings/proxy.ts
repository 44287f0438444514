const VARIABLES = ["https_proxy", "http_proxy", "all_proxy"].flatMap((name) => [name, name.toUpperCase()]);

let honoured = false;

/** From now on, hosted models go through the proxy that the environment names. For a program, not for a library. */
export function honourProxyVariables(): void {
  honoured = true;
}

export const mayUseProxy = (): boolean => honoured && VARIABLES.some((name) => process.env[name]);
