import { findTerms, type Term } from "./terms.ts";

function listTerms(words: string): Set<Term> {
  return new Set(findTerms(words));
}

/** Words that say that something is to be done, and not to what. A search leaves them out. */
export const FILLER: Set<Term> = listTerms(`
  a an the of to in on for and or is are be it its as at by with from when if not no this that do does don should
  fix add use make feat chore refactor perf update remove improve support allow avoid instead now also more some
  only where how what which why we our can into
  you your me my us he she they them their there here these those was were been has have had am did would could will
  shall might may please just so but than then too very really maybe about think want need let lets like look see
  know seem sure something anything thing way isn doesn didn won who yours ll ve re ok okay yes yeah thanks thank hi hey hello
`);

/** Words that steer a conversation or ask for a routine. A prompt made of these alone describes no work on the code. */
export const SMALL_TALK: Set<Term> = listTerms(`
  yep yup nope nah thx ty cheers great good nice cool perfect awesome excellent fine right wrong correct exactly
  agreed agree lgtm sorry oops hmm never mind nevermind go ahead continue proceed carry keep going again try done
  finish finished work works worked sounds sense next first second third last one two three both all everything rest
  other another option step plan approach idea implement change commit push pull rebase amend squash stash branch main
  master origin upstream git pr diff land up out off over back down after before once still yet already later run rerun
  test tests lint build ci check pass fail failure green tell give take get got help left same new current latest much
  lot well better best bye morning night today day time message description remote file files code comment issue feedback conflict remaining any each
  src lib source directory folder dir repo repository project codebase function method
  danke bitte ja nein weiter merci oui non gracias si obrigado grazie спасибо да нет 谢谢 好的 继续 可以 はい ありがとう
`);

/** Words that steer a conversation as verbs ("retry", "cancel that"), and name a part of a product as nouns. */
export const STEERING_VERBS: Set<Term> = listTerms(`
  wait stop cancel resume retry redo undo revert apply merge checkout draft status open create submit ship format review
  summarize summary explain show start write complete address respond job
`);
