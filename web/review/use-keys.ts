import { useLayoutEffect } from "preact/hooks";

/** Runs the action of a key, unless the key is meant for a control or the browser. Ctrl+Z is `undo`. */
export function useKeys(actions: ReadonlyMap<string, () => void>): void {
  // Not a plain effect, which would leave the last item's actions on the keys until the next frame.
  useLayoutEffect(() => {
    function press(event: KeyboardEvent): void {
      const modified = event.ctrlKey || event.metaKey || event.altKey;
      const pressed = event.key.toLowerCase();
      const action = actions.get(modified ? (pressed === "z" && !event.shiftKey ? "undo" : "") : pressed);
      const controls = pressed === "enter" ? "input, select, button, a" : "input, select";
      // A key that is held down would label rows that nobody has read.
      if (!action || event.repeat || (event.target instanceof Element && event.target.matches(controls))) return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  });
}
