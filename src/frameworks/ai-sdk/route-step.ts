import type { LanguageModel, ModelMessage, PrepareStepFunction, ToolSet } from "ai";
import { type StepRouterOptions, stepRouter } from "../agents/step-router.js";
import { saidIn } from "./messages.js";

type Step = Pick<Parameters<PrepareStepFunction<ToolSet>>[0], "messages" | "stepNumber" | "runtimeContext">;

export type RouteStepOptions<Name extends string = string, Tool extends string = string> = StepRouterOptions<
  Step,
  Name,
  LanguageModel,
  Tool
>;

/**
 * For `prepareStep`: picks the model, or the active tools, for a step.
 * @example routeStep({ instructions: "How hard is it?", routes: { easy: { model: small }, hard: { model: large } } })
 */
export function routeStep<const Name extends string, const Tool extends string = never>(
  options: RouteStepOptions<Name, Tool>,
): (step: Step & { steps: readonly unknown[] }) => Promise<{ model?: LanguageModel; activeTools?: NoInfer<Tool>[] }> {
  const routeFor = stepRouter<ModelMessage, Step, Name, LanguageModel, Tool>(options, saidIn);
  return async (step) => {
    // A run has one list of its steps.
    const { model, tools } = await routeFor(step, step.steps);
    return { ...(model && { model }), ...(tools && { activeTools: [...tools] }) };
  };
}
