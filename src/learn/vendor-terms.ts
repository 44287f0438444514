export const VENDOR_TERMS =
  "Some vendors' terms forbid training on their answers: TypeSafe's Master Customer Agreement does, in section 2.3(b). Read your vendor's terms first.";

export const JEV_TERMS = "TypeSafe's Master Customer Agreement forbids training on Jev's answers, in section 2.3(b)";

/** As in `jev-1.14.0`, `~typesafe/jev-latest`, `typesafe-ai/jev` and `api.typesafe.ai`, but not in `open-jev`. */
const JEV = /(?:^|[\s/~:@.])(?:jev|typesafe(?:ai)?)(?![a-z])/i;

/** Whether a spec, an id or an answer's source names Jev, at whatever gateway. A learned file may be called anything. */
export const namesJev = (name: string): boolean =>
  name.split(/ > | ?\+/).some((part) => JEV.test(part) && !part.endsWith(".sayso.json"));
