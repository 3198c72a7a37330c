// What takes the middle of the table for a while: a bust, or the end of the game.

import Card from "ono-card";

// The log reads the same out to a screen reader.
export const Moment = {
  components: { Card },
  props: { moment: Object },
  template: `
    <section class="notice moment" :class="{ bust: moment.isBust }" aria-hidden="true">
      <div class="headline">
        <Card v-if="moment.face" :face="moment.face" />
        <div><strong>{{ moment.title }}</strong><b>{{ moment.total }}</b></div>
      </div>
      <p v-for="line in moment.lines">{{ line }}</p>
    </section>`,
};

export const Ending = {
  props: { ending: Object, latest: String, sums: Array },
  template: `
    <section class="notice ending" :class="{ won: ending.won }">
      <span v-if="ending.won" class="confetti" aria-hidden="true"><span v-for="n in 28" :style="{ '--n': n }"></span></span>
      <i class="material-icons" aria-hidden="true">{{ ending.icon }}</i>
      <h2>{{ ending.title }}</h2>
      <p>{{ latest }}</p>
      <ol v-if="ending.standings?.length" class="standings" aria-label="Points">
        <li v-for="each in ending.standings">{{ each.name }} <b>{{ each.points }}</b></li>
      </ol>
      <p class="muted">{{ ending.text }}</p>
      <div v-if="sums?.length" class="sums">
        <p><b>Your totals:</b> {{ sums[0] }}</p>
        <ul v-if="sums.length > 1" tabindex="0" aria-label="Sums to practise"><li v-for="line in sums.slice(1)">{{ line }}</li></ul>
      </div>
      <slot />
    </section>`,
};
