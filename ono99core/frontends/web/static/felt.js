// The table. It draws the scene that the server sends, and knows nothing of the rules.

import Card from "ono-card";
import Hand from "ono-hand";
import { Ending, Invitation, Moment } from "ono-notices";
import Seat from "ono-seat";

export default {
  components: { Card, Ending, Hand, Invitation, Moment, Seat },
  // A still table shows a position: it takes no moves, and its moments do not pass.
  props: { shown: Object, isStill: Boolean },
  emits: ["play", "act"],
  data: () => ({ passing: null, timer: null }),
  computed: {
    scene() {
      return this.shown;
    },
    moment() {
      return this.isStill ? this.scene.moment : this.passing;
    },
    // Clockwise from the viewer: up the left, across the top, down the right.
    sides() {
      const { seats, seat } = this.scene;
      const [own, ...others] = [...seats.slice(seat ?? 0), ...seats.slice(0, seat ?? 0)];
      const flank = others.length < 2 ? 0 : others.length < 6 ? 1 : 2;
      return {
        bottom: [own],
        left: others.slice(0, flank),
        top: others.slice(flank, others.length - flank),
        right: others.slice(others.length - flank),
      };
    },
    dial() {
      const { total, start, limit } = this.scene;
      const filled = Math.min(Math.max((total - start) / (limit - start || 1), 0), 1);
      return { "--filled": filled, "--digits": Math.max(String(total).length, 2.4) };
    },
    isCovered() {
      return Boolean(this.scene.invitation || this.moment || this.scene.ending);
    },
    // Others' turns go unannounced: the log tells what they do.
    announcement() {
      const { prompt, total, turn } = this.scene;
      if (turn === null) return prompt;
      return this.isOwnTurn ? `${prompt} The total is ${total}.` : "";
    },
    isOwnTurn() {
      return this.scene.turn !== null && this.scene.turn === this.scene.seat;
    },
  },
  watch: {
    "scene.moveNumber"(now, before) {
      const { moment, momentSeconds } = this.scene;
      if (!moment && now > before && this.scene.discards.at(-1)?.seat !== this.scene.seat) return;
      clearTimeout(this.timer);
      this.passing = momentSeconds ? moment : null;
      this.timer = setTimeout(() => (this.passing = null), momentSeconds * 1000);
    },
  },
  methods: {
    sideOf(number) {
      return Object.keys(this.sides).find((side) => this.sides[side].some((seat) => seat.number === number));
    },
    offers(action) {
      return this.scene.actions?.includes(action);
    },
  },
  template: `
    <div v-if="scene" :role="isStill ? null : 'main'" class="game" :class="{ still: isStill, crowded: scene.seats.length > 8 }" :data-move="scene.moveNumber">
      <div class="felt" :class="{ flanked: sides.left.length }">
        <div v-for="(seats, side) in sides" class="side" :class="side">
          <Seat v-for="seat in seats" :key="seat.number" :seat="seat" :is-to-move="seat.number === scene.turn" :owed="scene.owed" />
        </div>
        <div class="middle" :class="{ covered: isCovered }">
          <div class="stock" role="img" :aria-label="'Stock: ' + scene.stock">
            <span class="pile"><Card v-for="n in Math.min(scene.stock, 3)" /></span><small>stock {{ scene.stock }}</small>
          </div>
          <div class="dial" :class="{ backwards: scene.direction < 0 }" :style="dial">
            <span class="arrows" aria-hidden="true"><i v-for="n in 4" class="material-icons" :style="{ '--n': n }">double_arrow</i></span>
            <span class="unseen">Total</span>
            <b :key="scene.total" class="total">{{ scene.total }}</b>
            <small>limit {{ scene.limit }}</small>
            <span class="unseen direction">{{ scene.direction > 0 ? "Clockwise" : "Anticlockwise" }}</span>
          </div>
          <div class="discards" role="img" :aria-label="'Top of the discards: ' + (scene.discards.at(-1)?.face.name ?? 'nothing')">
            <span class="pile"><Card v-for="card in scene.discards" :key="card.id" :face="card.face"
              :class="'from-' + sideOf(card.seat)" :style="{ '--turn': (card.id * 7) % 19 - 9 }" /></span>
            <small>round {{ scene.round }}</small>
          </div>
        </div>
        <p class="latest" :class="{ covered: isCovered }" aria-hidden="true">{{ scene.latest }}</p>
        <Invitation v-if="scene.invitation" :invitation="scene.invitation">
          <button v-if="offers('bots')" type="button" class="button" @click="$emit('act', 'bots')">Fill with bots</button>
        </Invitation>
        <Moment v-else-if="moment" :key="scene.round" :moment="moment" @click="passing = null" />
        <Ending v-else-if="scene.ending" :ending="scene.ending" :latest="scene.latest">
          <button v-if="offers('again')" type="button" class="button primary" @click="$emit('act', 'again')">Play again</button>
          <a v-if="!isStill" class="button" href="/">Another game</a>
        </Ending>
      </div>

      <div v-if="!isStill" class="near">
        <p v-if="scene.trouble" class="trouble" role="alert">{{ scene.trouble }}</p>
        <p class="prompt" :class="{ own: isOwnTurn }">{{ scene.prompt }}</p>
        <p class="unseen" role="status">{{ announcement }}</p>
        <Hand v-if="scene.seat !== null" :scene="scene" @play="$emit('play', $event, scene.moveNumber)" />
        <button v-if="offers('hurry')" type="button" class="button" @click="$emit('act', 'hurry')">
          <i class="material-icons" aria-hidden="true">fast_forward</i>Skip to the end</button>
      </div>

      <aside v-if="!isStill" class="history">
        <h2>Moves</h2>
        <div class="scroller" role="log" aria-label="Moves" aria-live="polite" aria-relevant="additions" tabindex="0">
          <div class="lines"><p v-for="line in scene.log" :key="line.id + line.text" :class="line.kind">{{ line.text }}</p></div>
        </div>
      </aside>
    </div>`,
};
