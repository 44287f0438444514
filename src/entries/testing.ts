export {
  type FakeEndpoint,
  type FakeEndpointOptions,
  type FakeResponse,
  type RecordedRequest,
  startFakeEndpoint,
} from "../testing/fake-endpoint.js";
export {
  type Script,
  type ScriptedAnswer,
  type ScriptedModel,
  type ScriptedModelOptions,
  type ScriptedReply,
  scriptedModel,
} from "../testing/scripted-model.js";
