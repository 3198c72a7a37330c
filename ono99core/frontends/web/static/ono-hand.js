// The player's cards, and the questions that a card may ask: which choice, what total, which seat.

import Card from "ono-card";
import Pad from "ono-pad";
import { holdings } from "ono-seat";

// The server refuses a second move with the same number. But its answer can come between the two
// halves of a double click, so the hand also rests for a moment after a click has played a card,
// and after Play again.
const REST_MS = 400;
// Letters, since a digit would be taken for the name of a card.
const KEYS = [..."abcdefghijklmnopqrstuvwxyz"];
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export default {
  components: { Card, Pad },
  props: { scene: Object },
  emits: ["play"],
  data: () => ({ card: null, option: null, said: null, isResting: false, KEYS }),
  computed: {
    // The total comes before the seat, since a card that busts names nobody.
    asks() {
      if (!this.option) return "choice";
      return this.scene.saysTotal && this.said === null ? "total" : this.option.question && "seat";
    },
    heading() {
      const { card, option } = this;
      return { choice: `Play ${card.face.name} as…`, total: "What is the new total?", seat: option?.question }[this.asks];
    },
    targets() {
      return this.scene.seats.filter((seat) => seat.isIn && !seat.sitsOut && seat.number !== this.scene.seat);
    },
  },
  watch: {
    "scene.gameNumber"() {
      this.rest();
    },
    async "scene.moveNumber"() {
      this.$refs.question.close();
      const place = this.slots().indexOf(document.activeElement);
      await this.$nextTick();
      // The focused card may be the one that was played.
      const isLost = place >= 0 && !this.$el.contains(document.activeElement);
      if (this.scene.stuck && place >= 0) this.focus(0);
      else if (isLost) this.focus(Math.min(place, this.scene.hand.length - 1));
    },
  },
  mounted() {
    window.addEventListener("keydown", this.onKey);
  },
  unmounted() {
    window.removeEventListener("keydown", this.onKey);
  },
  methods: {
    holdings,
    slots() {
      return [...this.$el.querySelectorAll(".slot, .stuck")];
    },
    focus(place) {
      this.slots().at(place)?.focus({ preventScroll: this.scene.hand.length <= 8 });
    },
    canPlay(card) {
      return card.options.length > 0 && !this.isResting;
    },
    spoken(card) {
      const copies = card.copies > 1 && `${card.copies} copies`;
      return [card.face.name, copies, card.result?.spoken].filter(Boolean).join(", ");
    },
    pick(card, event) {
      if (!this.canPlay(card) || event.detail > 1) return;
      const [first] = card.options;
      [this.card, this.said] = [card, null];
      this.choose(first.choice === null ? first : null, event);
    },
    say(total) {
      this.said = total;
      this.choose(this.option, { detail: 0 });
    },
    async choose(option, event) {
      if (event.detail > 1) return;
      this.option = option;
      if (!this.asks) return this.play(option.move, event);
      await this.$nextTick();
      if (!this.$refs.question.open) this.$refs.question.showModal();
      this.$refs.question.querySelector(".options button, .pad input").focus();
    },
    play(move, event) {
      if (this.isResting || event.detail > 1) return;
      this.$refs.question.close();
      this.$emit("play", move, this.said);
      this.card = this.said = null;
      if (event.detail) this.rest();
    },
    rest() {
      this.isResting = true;
      setTimeout(() => (this.isResting = false), REST_MS);
    },
    onKey(event) {
      if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input")) return;
      if (document.querySelector(".q-dialog")) return;
      const place = KEYS.indexOf(event.key.toLowerCase());
      if (event.repeat && !event.key.startsWith("Arrow")) {
        if (this.$el.contains(event.target)) event.preventDefault();
      } else if (this.$refs.question.open) {
        this.stepThroughOptions(event);
      } else if (event.key in STEPS) {
        const now = this.slots().indexOf(document.activeElement);
        this.focus(now < 0 ? 0 : (now + STEPS[event.key]) % this.slots().length);
        event.preventDefault();
      } else if (this.scene.hand[place]) {
        this.focus(place - this.scene.hand.length);
        this.pick(this.scene.hand[place], event);
        event.preventDefault(); // Or the letter would be typed as the total.
      }
    },
    stepThroughOptions(event) {
      const buttons = [...this.$refs.question.querySelectorAll(".options button")];
      const across = buttons.filter((each) => each.offsetTop === buttons[0].offsetTop).length;
      const step = { ...STEPS, ArrowUp: -across, ArrowDown: across, Home: -Infinity, End: Infinity }[event.key];
      if (!step || !buttons.length) return;
      const place = buttons.indexOf(document.activeElement) + step;
      buttons[Math.min(Math.max(place, 0), buttons.length - 1)].focus();
      event.preventDefault();
    },
    onBackdrop(event) {
      if (event.target === this.$refs.question && event.detail === 1) this.$refs.question.close();
    },
  },
  template: `
    <div class="own-cards">
      <button v-if="scene.stuck" type="button" class="button primary stuck"
        :aria-disabled="isResting" @click="play('stuck', $event)">I'm stuck</button>
      <div class="hand" role="group" aria-label="Your hand" :style="{ '--cards': scene.hand.length }">
        <button v-for="(card, place) in scene.hand" :key="scene.round + card.id" type="button" class="slot"
          :class="[card.result?.kind, { wordy: card.result?.note.length > 16 }]" :aria-label="spoken(card)" :aria-disabled="!canPlay(card)"
          :aria-keyshortcuts="KEYS[place]" @click="pick(card, $event)">
          <span class="result" :class="card.result?.kind">
            <b v-if="card.result && card.result.kind !== 'untold'"><i class="material-icons">{{
              { safe: "arrow_forward", costly: "warning", bust: "close", barred: "lock" }[card.result.kind] }}</i>{{ card.result.text }}</b>
            <em v-if="card.result?.kind === 'bust'">bust</em>
            <small v-if="card.result?.note">{{ card.result.note }}</small>
          </span>
          <span class="held"><Card :face="card.face" /><span v-if="card.copies > 1" class="copies">×{{ card.copies }}</span></span>
          <kbd :class="{ unused: !KEYS[place] }">{{ KEYS[place] ?? "-" }}</kbd>
        </button>
      </div>

      <dialog ref="question" class="question" aria-labelledby="question" @click="onBackdrop" @close="$refs.question?.open || (card = null)">
        <div v-if="card" class="sheet">
          <header>
            <Card :face="card.face" />
            <h2 id="question">{{ heading }}
              <small v-if="asks !== 'total'" class="muted">The total is {{ scene.total }}.</small></h2>
            <button type="button" class="button icon" aria-label="Cancel" @click="$refs.question.close()"><q-icon name="close" /></button>
          </header>
          <template v-if="asks === 'total'">
            <p class="task">The total is <b>{{ scene.total }}</b>. You play <b>{{ card.face.name }}</b><template v-if="option.choice"> as <b>{{ option.choice }}</b></template>.
              <small class="muted">{{ card.result?.spoken }}</small></p>
            <Pad @say="say" />
          </template>
          <div v-else-if="option" class="options">
            <button v-for="seat in targets" :key="seat.number" type="button" class="option"
              @click="play(option.move + '@' + seat.number, $event)">
              <b>{{ seat.name }}</b>
              <small v-for="fact in holdings(seat)">{{ fact }}</small>
            </button>
          </div>
          <div v-else class="options" :class="{ many: card.options.length > 12 && card.options.every((each) => each.choice.length < 5) }">
            <button v-for="each in card.options" :key="each.move" type="button" class="option" :class="each.kind"
              @click="choose(each, $event)">
              <b>{{ each.choice }}</b>
              <small v-if="each.kind === 'bust'">✕ {{ each.total }}: bust</small>
              <small v-else-if="each.total !== null && (each.choice !== String(each.total) || card.options.length <= 12)">{{ each.kind === "costly" ? "⚠ " : "" }}makes {{ each.total }}</small>
              <small v-if="each.notes">{{ each.notes }}</small>
            </button>
          </div>
        </div>
      </dialog>
    </div>`,
};
