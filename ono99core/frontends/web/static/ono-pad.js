// The number pad on which a player says the total. A phone's own has no minus, and covers the page.

const KEYS = [..."123456789-0", "Backspace"];
const NAMES = { "-": "Minus", Backspace: "Delete" };

export default {
  emits: ["say"],
  data: () => ({ typed: "", KEYS, NAMES }),
  computed: {
    total() {
      const digits = this.typed.normalize("NFKC").trim().replace("−", "-");
      return /^[-+]?\d{1,8}$/.test(digits) ? Number(digits) : null;
    },
  },
  methods: {
    press(key) {
      if (key === "Backspace") this.typed = this.typed.slice(0, -1);
      else if (key === "-") this.typed = this.typed.startsWith("-") ? this.typed.slice(1) : `-${this.typed}`;
      else if (this.typed.length < 8) this.typed += key;
    },
  },
  template: `
    <form class="pad" @submit.prevent="total !== null && $emit('say', total)">
      <input v-model="typed" inputmode="none" autocomplete="off" maxlength="9" aria-label="The new total">
      <button type="submit" class="button primary" :aria-disabled="total === null">Say it</button>
      <button v-for="key in KEYS" :key="key" type="button" class="button" tabindex="-1" :aria-label="NAMES[key]"
        @mousedown.prevent @click="press(key)">
        <q-icon v-if="key === 'Backspace'" name="backspace" /><template v-else>{{ key === "-" ? "−" : key }}</template>
      </button>
    </form>`,
};
