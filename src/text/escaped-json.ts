/** The same JSON with DEL and the C1 controls escaped. JSON allows them bare, and they can drive a terminal. */
export const escapedJson = (json: string): string =>
  json.replace(/[\x7f-\x9f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
