import { parseFrontMatter } from "@cuecard/core";
import { createFileCache } from "@cuecard/files";
import { countTerms, createTermReader, withoutPaths } from "../search/terms.ts";
import type { Project } from "../settings.ts";
import type { Spec } from "../specs/spec-index.ts";
import { readTextOrNothing } from "../specs/spec-text.ts";
import { findMentions, type Mention } from "./mentions.ts";
import { listTexts, type Texts } from "./texts.ts";

/** What inference keeps of one text. */
export interface Digest {
  mentions: Mention[];
  /** For a spec's main file, its most frequent terms with their counts. */
  terms: [term: string, count: number][];
}

/** What the texts of a project's specs say about its code. */
export interface Evidence extends Texts {
  /** The hash of the specs that it is about. */
  about: string;
  digests: Record<string, Digest>;
  /** False when time ran out. The next call goes on from there. */
  isComplete: boolean;
}

const CACHE_VERSION = "2";
/** Some time always goes on reading, so that every call gets further than the last. */
const MIN_READING_MS = 200;

// A hook may have to load all of the evidence, so in a large tree each text keeps less.
const limitMentions = (texts: number): number => Math.max(15, Math.min(1000, Math.floor(150_000 / texts)));
const limitTerms = (specs: number): number => Math.max(15, Math.min(120, Math.floor(50_000 / specs)));

const cache = createFileCache<Evidence>();

/** The evidence as the files now stand. It reads only the texts that changed, and stops at `deadline`. */
export function loadEvidence(project: Project, specs: Spec[], about: string, deadline: number): Promise<Evidence> {
  const { root, cacheDirectory } = project;
  return cache.get({
    root,
    version: CACHE_VERSION,
    file: cacheDirectory && `${cacheDirectory}/evidence.json`,
    isUsable: (evidence) => evidence.isComplete && evidence.about === about,
    build(track, previous) {
      const evidence: Evidence = { ...listTexts(root, specs, track), about, digests: {}, isComplete: true };
      const mainFiles = new Set(specs.map(({ path }) => path));
      const readTerms = createTermReader();
      const unread: string[] = [];
      for (const { path } of evidence.texts) {
        const known = track(path) ? previous?.digests[path] : undefined;
        if (known) evidence.digests[path] = known;
        else unread.push(path);
      }
      const stopAt = Math.max(deadline, performance.now() + MIN_READING_MS);
      for (const path of unread) {
        if (performance.now() > stopAt) return { ...evidence, isComplete: false };
        const { body } = parseFrontMatter(readTextOrNothing(root, path));
        const terms = mainFiles.has(path) ? countTerms(readTerms(withoutPaths(body)), limitTerms(specs.length)) : [];
        evidence.digests[path] = { mentions: findMentions(body, limitMentions(evidence.texts.length)), terms };
      }
      return evidence;
    },
  });
}
