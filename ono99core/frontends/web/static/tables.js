// The tables at which this browser has a seat.

import { remember } from "/static/seats.js";

const ROWS_AT_FIRST = 3;
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]];

export default {
  props: { shown: Array },
  emits: ["remove", "forget"],
  data: () => ({ isWhole: false, keyToRemove: null }),
  computed: {
    rows() {
      return this.isWhole ? this.shown : this.shown.slice(0, ROWS_AT_FIRST);
    },
  },
  methods: {
    remember,
    ago(seconds) {
      const [unit, length] = UNITS.find(([, length]) => seconds >= length) ?? [];
      return unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(seconds / length), unit) : "just now";
    },
    async ask(row) {
      this.keyToRemove = row.key;
      await this.$nextTick();
      this.$el.querySelector(".keep").focus();
    },
    answer(event, what) {
      if (event.detail > 1) return;
      if (what) this.$emit(what, this.keyToRemove);
      this.keyToRemove = null;
      this.$refs.heading.focus();
    },
    async showAll() {
      this.isWhole = true;
      await this.$nextTick();
      this.$el.querySelectorAll("a")[ROWS_AT_FIRST]?.focus();
    },
  },
  template: `
    <section v-if="shown?.length" class="panel own-tables">
      <h2 ref="heading" tabindex="-1">Your tables</h2>
      <ul>
        <li v-for="row in rows" :key="row.key" :class="{ finished: row.isFinished }">
          <a :href="row.address" @click="remember(row.key)">
            <span><strong>{{ row.game }}</strong> {{ row.company }}</span>
            <small><b :class="{ own: row.isOwnTurn }">{{ row.stage }}</b> · {{ ago(row.secondsAgo) }}</small>
          </a>
          <button type="button" class="button icon" title="Remove" :aria-label="'Remove ' + row.game + ' ' + row.company" @click="ask(row)">
            <q-icon name="delete" /></button>
          <div v-if="keyToRemove === row.key" class="buttons" role="group" :aria-label="row.warning">
            <p>{{ row.warning }}</p>
            <button type="button" class="button keep" @click="answer($event)">Keep</button>
            <button type="button" class="button primary" @click="answer($event, 'remove')">Remove</button>
            <p class="muted">On a borrowed device, forget the seat instead. It stays yours wherever else you have opened your private link.</p>
            <button type="button" class="button" @click="answer($event, 'forget')">Forget on this device</button>
          </div>
        </li>
      </ul>
      <button v-if="rows.length < shown.length" type="button" class="button" @click="showAll">Show all {{ shown.length }}</button>
    </section>`,
};
