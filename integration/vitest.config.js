import base from "../vitest.config.js";

export default { test: { ...base.test, include: ["integration/**/*.test.ts"], maxWorkers: 1 } };
