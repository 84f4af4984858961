import { expect } from "vitest";

/** A call that does nothing, for the events around it. */
export const IDLE = { shell: "true" };

export const from = (agent, requests) => requests.filter((request) => request.agent === agent);

export const countIn = (request, text) => request.text.split(text).length - 1;

/** The requests that follow a turn's compaction. Fails if it had none. */
export function afterCompaction(requests) {
  const index = requests.findLastIndex(({ agent }) => agent === "summary");
  expect(index, "the place of the summary request").toBeGreaterThanOrEqual(0);
  return requests.slice(index + 1);
}

/** Each of `texts` occurs `times` times in each of `requests`. Either may be one or a list, and no list is empty. */
function expectTimes(times, requests, texts) {
  const pairs = [requests].flat().flatMap((request, index) => [texts].flat().map((text) => ({ request, index, text })));
  expect(pairs.length).toBeGreaterThan(0);
  const wrong = pairs
    .filter(({ request, text }) => countIn(request, text) !== times)
    .map(({ request, index, text }) => `request ${index} has ${countIn(request, text)} of: ${text.slice(0, 100)}`);
  expect(wrong, `expected ${times} of each text in each request`).toEqual([]);
}

export const expectOnce = (requests, texts) => expectTimes(1, requests, texts);
export const expectNone = (requests, texts) => expectTimes(0, requests, texts);

/** What a prompt cache needs: each request begins with the one before it, under the same system prompt and tools. */
export function expectAppendOnly(requests) {
  // Gemini CLI lists its own skills in the order in which it happens to find them.
  const withoutSkills = (text) => text.replace(/<available_skills>.*?<\/available_skills>/s, "");
  // Qwen Code moves its note of the date to the first prompt after a resume.
  const withoutDate = (text) => text.replace(/<system-reminder>\nThe current date is: .*\n<\/system-reminder>\n/g, "");
  const [first, ...rest] = requests.map((request) => ({
    ...request,
    system: withoutSkills(request.system),
    text: withoutDate(request.text),
  }));
  expect(rest.length).toBeGreaterThan(0);
  let previous = first;
  for (const request of rest) {
    expect({ ...request, text: request.text.slice(0, previous.text.length) }).toEqual(previous);
    previous = request;
  }
}

/** What the host added to the conversation between each request and the next. */
export function additions(requests) {
  return requests.slice(1).map(({ text }, index) => ({ text: text.slice(requests[index].text.length) }));
}
