export { commandCodeModel } from "../../resolve/hosted.js";
