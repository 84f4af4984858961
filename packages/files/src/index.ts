export { type WriteOptions, writeFileAtomic } from "./atomic-write.ts";
export { readCache, stampOf, writeCache } from "./cache.ts";
export { errorCode, isMissing } from "./errors.ts";
export { type LockOptions, withLock } from "./lock.ts";
export { realPath } from "./real-path.ts";
export { decodeText, encodingOf, readTextFile } from "./text-file.ts";
export { findWorktree, type Worktree } from "./worktree.ts";
