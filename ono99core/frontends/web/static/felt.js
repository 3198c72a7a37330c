// The table. It draws the scene that the server sends, and knows nothing of the rules.

import Actions from "ono-actions";
import Card from "ono-card";
import Hand from "ono-hand";
import SharedLink from "ono-link";
import { Ending, Moment } from "ono-notices";
import Seat from "ono-seat";

export default {
  components: { Actions, Card, Ending, Hand, Moment, Seat, SharedLink },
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
    // The ring fills towards the limit, or towards a floor that busts, as the total goes.
    dial() {
      const { total, start, limit, floor } = this.scene;
      const towards = (bound) => (bound === null || bound === start ? 0 : (total - start) / (bound - start));
      const filled = Math.min(Math.max(towards(limit), towards(floor), 0), 1);
      return { "--filled": filled, "--digits": Math.max(String(total).length, 2.4) };
    },
    bounds() {
      const { limit, floor } = this.scene;
      if (floor === null) return limit === null ? "no limit" : `limit ${limit}`;
      return limit === null ? `floor ${floor}` : `${floor} to ${limit}`;
    },
    offersMore() {
      const { actions, forOthers, ending } = this.scene;
      return !ending && actions.length + forOthers.length > 0;
    },
    isCovered() {
      return Boolean(this.moment || this.scene.ending);
    },
    // Others' turns go unannounced: the log tells what they do.
    announcement() {
      const { prompt, total, turn, isOwnTurn } = this.scene;
      if (turn === null) return prompt;
      return isOwnTurn ? `${prompt} The total is ${total}.` : "";
    },
    // The last result stays in sight until its reader has had a turn in the new game.
    showsLastResult() {
      const { lastResult, ending, moveNumber, seats, hasStandIn } = this.scene;
      return lastResult && !ending && (moveNumber < seats.length || hasStandIn);
    },
    // When this changes, there is something else to do next.
    stage() {
      if (!this.scene || this.isStill) return null;
      const { gameNumber, ending, isWaiting, actions } = this.scene;
      const own = actions.map((action) => action.name);
      return [gameNumber, Boolean(ending && !this.moment), Boolean(isWaiting), own].join();
    },
  },
  watch: {
    async stage(now, before) {
      await this.$nextTick();
      if (before) this.focusNext();
    },
    "scene.moveNumber"(now, before) {
      if (before === undefined) return;
      const { moment, momentSeconds } = this.scene;
      if (!moment && now > before && this.scene.discards.at(-1)?.seat !== this.scene.seat) return;
      clearTimeout(this.timer);
      this.passing = momentSeconds ? moment : null;
      this.timer = setTimeout(() => (this.passing = null), momentSeconds * 1000);
    },
  },
  mounted() {
    if (!this.isStill) window.addEventListener("keydown", this.onKey);
  },
  methods: {
    sideOf(number) {
      return Object.keys(this.sides).find((side) => this.sides[side].some((seat) => seat.number === number));
    },
    onKey(event) {
      if (event.key !== "?" || document.querySelector(".q-dialog, dialog[open]")) return;
      document.querySelector('[aria-keyshortcuts="?"]').click();
    },
    act(name) {
      this.$emit("act", name, this.scene.gameNumber);
      if (name.includes(":")) this.focusNext();
    },
    focusNext() {
      if (document.querySelector(".q-dialog, dialog[open]") || !this.scene) return;
      const next = [".ending .button", ".button.primary", ".slot.safe, .slot.untold", ".slot.costly, .slot.bust", ".slot", ".near .button", ".scroller"];
      next.map((selector) => this.$el.querySelector(selector)).find(Boolean)?.focus({ preventScroll: true });
    },
  },
  template: `
    <div v-if="scene" :role="isStill ? null : 'main'" class="game" :class="{ still: isStill, crowded: scene.seats.length > 8, 'many-cards': scene.hand.length > 12, tight: scene.hand.length > 5 }" :data-move="scene.moveNumber">
      <div class="felt" :class="{ flanked: sides.left.length }">
        <div v-for="(seats, side) in sides" class="side" :class="side">
          <Seat v-for="seat in seats" :key="seat.number" :seat="seat" :is-to-move="seat.number === scene.turn" :owed="scene.owed" />
          <small v-if="side === 'bottom' && scene.facts" class="facts">{{ scene.facts }}</small>
        </div>
        <div class="middle" :class="{ covered: isCovered }">
          <div class="stock" role="img" :aria-label="'Stock: ' + scene.stock">
            <span class="pile"><Card v-for="n in Math.min(scene.stock, 3)" /></span><small>stock {{ scene.stock }}</small>
          </div>
          <div class="dial" :class="{ backwards: scene.direction < 0 }" :style="dial">
            <span class="arrows" aria-hidden="true"><i v-for="n in 4" class="material-icons" :style="{ '--n': n }">double_arrow</i></span>
            <span class="unseen">Total</span>
            <b :key="scene.total" class="total">{{ scene.total }}</b>
            <small>{{ bounds }}</small>
            <span class="unseen direction">{{ scene.direction > 0 ? "Clockwise" : "Anticlockwise" }}</span>
          </div>
          <div class="discards" role="img" :aria-label="'Top of the discards: ' + (scene.discards.at(-1)?.face.name ?? 'nothing')">
            <span class="pile"><Card v-for="card in scene.discards" :key="card.id" :face="card.face"
              :class="'from-' + (sideOf(card.seat) ?? 'stock')" :style="{ '--turn': (card.id * 7) % 19 - 9 }" /></span>
            <small>round {{ scene.round }}{{ scene.rounds ? " of " + scene.rounds : "" }}</small>
          </div>
        </div>
        <p class="latest" :class="{ covered: isCovered }" aria-hidden="true">{{ scene.latest }}</p>
        <Moment v-if="moment" :key="scene.round" :moment="moment" @click="passing = null" />
        <Ending v-else-if="scene.ending" :ending="scene.ending" :latest="scene.latest" :sums="scene.sums">
          <Actions v-if="!isStill" :actions="scene.actions" :for-others="scene.forOthers" @act="act">Another game</Actions>
        </Ending>
      </div>

      <div v-if="!isStill" class="near">
        <p v-if="scene.trouble" class="trouble" role="alert">{{ scene.trouble }}</p>
        <p v-if="showsLastResult" class="last-result">{{ scene.lastResult }}</p>
        <p v-if="scene.seat === null" class="watching"><i class="material-icons" aria-hidden="true">visibility</i>You are watching.{{ scene.isWaiting ? " To play, ask for the invitation link." : "" }}</p>
        <p v-if="scene.saysTotal" class="said" :class="{ right: scene.lastSum?.isRight }" aria-live="polite">{{ scene.lastSum?.text }}</p>
        <p class="prompt" :class="{ own: scene.isOwnTurn }">{{ scene.prompt }}</p>
        <p class="unseen" role="status">{{ announcement }}</p>
        <SharedLink v-if="scene.invitation" :link="scene.invitation" class="invitation" />
        <Actions v-if="offersMore" :actions="scene.actions" :for-others="scene.forOthers" @act="act" />
        <Hand v-if="scene.seat !== null && !scene.isWaiting" :scene="scene"
          @play="(move, said) => $emit('play', move, scene.gameNumber, scene.moveNumber, said)" />
      </div>

      <aside v-if="!isStill" class="history">
        <h2>Moves</h2>
        <div class="scroller" role="log" aria-label="Moves" aria-live="polite" aria-relevant="additions" tabindex="0">
          <div class="lines"><p v-for="line in scene.log" :key="line.seq + line.text" :class="line.kind">{{ line.text }}</p></div>
        </div>
        <p v-if="scene.lastResult" class="last-result">{{ scene.lastResult }}</p>
      </aside>
    </div>`,
};
