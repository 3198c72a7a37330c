// One player's place at the table.

import Card from "ono-card";

const MOST_DRAWN = 5;
const ICONS = { bot: "smart_toy", "stand-in": "smart_toy", offered: "smart_toy", free: "event_seat" };
const BADGES = { away: "away", free: "free", "stand-in": "bot", offered: "offered" };

function counted(number, noun) {
  return `${number} ${noun}${Math.abs(number) === 1 ? "" : "s"}`;
}

// What a player has, in words.
export function holdings({ team, points, tokens, spent, cards, hand }) {
  return [
    team && `team ${team}`,
    points !== null && counted(points, "point"),
    tokens + spent && counted(tokens, "token"),
    hand ? `holding ${hand}` : counted(cards, "card"),
  ].filter(Boolean);
}

export default {
  components: { Card },
  props: { seat: Object, isToMove: Boolean, owed: Number },
  computed: {
    icon() {
      return this.seat.won ? "emoji_events" : (ICONS[this.seat.kind] ?? "person");
    },
    badge() {
      if (this.seat.kind === "ready") return "ready";
      if (!this.seat.isIn) return "out";
      if (this.seat.sitsOut) return "sits out";
      if (this.seat.kind in BADGES) return BADGES[this.seat.kind];
      return this.isToMove && this.owed > 1 ? `owes ${this.owed}` : "";
    },
    drawsTokens() {
      return this.seat.tokens + this.seat.spent <= MOST_DRAWN;
    },
    backs() {
      return Math.min(this.seat.cards, MOST_DRAWN);
    },
    spoken() {
      const { name, isIn, won } = this.seat;
      const state = [won && "winner", this.isToMove && "to play", this.badge];
      return [name, ...state, ...(isIn ? holdings(this.seat) : [])].filter(Boolean).join(", ");
    },
  },
  template: `
    <div class="seat" :class="[seat.kind, { 'to-move': isToMove, out: !seat.isIn, 'sits-out': seat.sitsOut, won: seat.won }]"
      :style="{ '--hue': ((seat.team ? 2.4 * (seat.team - 1) : seat.number) * 67 + 205) % 360 }" role="img" :aria-label="spoken">
      <span class="portrait">
        <span class="backs"><Card v-for="n in backs" :style="{ '--turn': n - (backs + 1) / 2 }" /></span>
        <span class="avatar"><i class="material-icons">{{ icon }}</i></span>
        <Card v-if="seat.lastCard && seat.isIn" :face="seat.lastCard" class="last" />
        <span v-if="seat.countsCards && seat.cards" class="count">{{ seat.cards }}</span>
        <span v-if="badge" class="badge">{{ badge }}</span>
      </span>
      <span class="plate">
        <span class="who" :title="seat.name">{{ seat.name }}</span>
        <span v-if="seat.team" class="team">team {{ seat.team }}</span>
        <span v-if="seat.points !== null" :key="seat.points" class="points"><b>{{ seat.points }}</b> {{ Math.abs(seat.points) === 1 ? "pt" : "pts" }}</span>
        <span v-if="seat.tokens + seat.spent" class="tokens">
          <template v-if="drawsTokens">
            <span v-for="n in seat.tokens" class="token"></span>
            <span v-for="n in seat.spent" class="token spent"></span>
          </template>
          <template v-else><span class="token"></span>{{ seat.tokens }}</template>
        </span>
      </span>
      <span v-if="seat.hand" class="open-hand">{{ seat.hand }}</span>
    </div>`,
};
