// What takes the middle of the table for a while: an invitation, a bust, the end of the game.

import Card from "ono-card";

export const Invitation = {
  props: { invitation: Object },
  data: () => ({ isCopied: false }),
  computed: {
    address() {
      const isLocal = /^(localhost|127\.[\d.]+|\[::1\]|0\.0\.0\.0)$/.test(location.hostname);
      return ((isLocal && this.invitation.origin) || location.origin) + this.invitation.path;
    },
  },
  methods: {
    async copy() {
      this.$refs.address.select();
      await Quasar.copyToClipboard(this.address);
      this.isCopied = true;
    },
  },
  template: `
    <section class="notice invitation">
      <h2>Invite your friends</h2>
      <p>Send them all this link. Each gets a seat of their own.</p>
      <input ref="address" readonly aria-label="Invitation link" :value="address" @focus="$event.target.select()">
      <p v-if="!invitation.origin" class="muted">It works on this computer only. To play across your network,
        start the server with <code>--host 0.0.0.0</code>.</p>
      <div class="buttons">
        <button type="button" class="button primary" @click="copy">{{ isCopied ? "Copied" : "Copy link" }}</button>
        <slot />
      </div>
    </section>`,
};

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
  props: { ending: Object, latest: String },
  template: `
    <section class="notice ending" :class="{ won: ending.won }">
      <span v-if="ending.won" class="confetti" aria-hidden="true"><span v-for="n in 28" :style="{ '--n': n }"></span></span>
      <i class="material-icons" aria-hidden="true">{{ ending.icon }}</i>
      <h2>{{ ending.title }}</h2>
      <p>{{ latest }}</p>
      <p class="muted">{{ ending.text }}</p>
      <div class="buttons"><slot /></div>
    </section>`,
};
