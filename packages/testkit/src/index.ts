export type { TestAgent, Turn } from "./agent.ts";
export { type ConversationOptions, createProject, type ProjectOptions, type TestProject } from "./project.ts";
export type { Files } from "./scratch.ts";
