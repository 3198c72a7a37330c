// A link to pass on: its QR code, its address, and a button that copies it.

export default {
  props: { link: Object },
  data: () => ({ isCopied: false }),
  methods: {
    async copy() {
      this.$refs.address.select();
      await Quasar.copyToClipboard(this.link.address);
      this.isCopied = true;
      this.$refs.button.focus();
    },
  },
  template: `
    <div class="link">
      <img :src="link.code" alt="The same link as a QR code">
      <div>
        <p>{{ link.text }}</p>
        <input ref="address" readonly :aria-label="link.title" :value="link.address" @focus="$event.target.select()">
        <button ref="button" type="button" class="button" :class="{ primary: !link.isPrivate }" @click="copy">{{ isCopied ? "Copied" : "Copy link" }}</button>
      </div>
      <p v-if="link.isLocal" class="muted">It works on this computer only. To play across your network,
        start the server with <code>--host 0.0.0.0</code>.</p>
    </div>`,
};
