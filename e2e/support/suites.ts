/** Whether `npm test` got an optional suite ready. See scripts/test.ts. */
export const runsSuite = (name: string) => process.env.TEST_SUITES?.split(",").includes(name) ?? false;
