// `shown` is HTML from pages.py, which has escaped every word of the ruleset.

export default {
  props: { shown: String },
  template: `<article class="rulebook document" v-html="shown"></article>`,
};
