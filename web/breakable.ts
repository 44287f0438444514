import { type ComponentChildren, h } from "preact";

/** Lets a long name wrap after an underscore. */
export const breakable = (name: string): ComponentChildren =>
  name.split(/(?<=_)/).flatMap((part) => [part, h("wbr", null)]);
