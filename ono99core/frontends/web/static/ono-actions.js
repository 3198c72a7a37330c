// The buttons that the table offers. They rest for a moment whenever they change, so that the
// second half of a double tap, or of a key pressed twice, does not land on what has just appeared.

const REST_MS = 600;

export default {
  props: { actions: Array },
  emits: ["act"],
  data: () => ({ isResting: true, timer: null }),
  computed: {
    names() {
      return this.actions.map((action) => action.name).join();
    },
  },
  watch: {
    names: {
      immediate: true,
      handler() {
        this.isResting = true;
        clearTimeout(this.timer);
        this.timer = setTimeout(() => (this.isResting = false), REST_MS);
      },
    },
  },
  methods: {
    act(action, event) {
      if (!this.isResting && event.detail <= 1) this.$emit("act", action.name);
    },
  },
  template: `
    <div class="buttons actions-offered">
      <button v-for="action in actions" :key="action.name" type="button" class="button"
        :class="{ primary: action.isPrimary }" :aria-disabled="isResting" @click="act(action, $event)">
        <i v-if="action.icon" class="material-icons" aria-hidden="true">{{ action.icon }}</i>{{ action.label }}</button>
      <a v-if="$slots.default" class="button" href="/" :aria-disabled="isResting"
        @click="isResting && $event.preventDefault()"><slot /></a>
    </div>`,
};
