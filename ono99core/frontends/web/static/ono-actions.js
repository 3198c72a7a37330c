// The buttons that the table offers. They rest for a moment whenever they change, so that the
// second half of a double tap, or of a key pressed twice, does not land on what has just appeared.

const REST_MS = 600;

export default {
  // What can be done for players who are away takes one button, however many they are.
  props: { actions: Array, forOthers: Array },
  emits: ["act"],
  data: () => ({ isResting: true, timer: null }),
  computed: {
    names() {
      return [...this.actions, ...this.forOthers].map((action) => action.name).join();
    },
    inSight() {
      return this.forOthers.length > 1 ? this.actions : [...this.actions, ...this.forOthers];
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
      <button v-for="action in inSight" :key="action.name" type="button" class="button"
        :class="{ primary: action.isPrimary }" :aria-disabled="isResting" @click="act(action, $event)">
        <q-icon v-if="action.icon" :name="action.icon" />{{ action.label }}</button>
      <button v-if="forOthers.length > 1" type="button" class="button" @click="$refs.others.showModal()">
        <q-icon name="smart_toy" />{{ forOthers.length }} players are away…</button>
      <dialog v-if="forOthers.length > 1" ref="others" class="question" aria-label="Players who are away">
        <div class="sheet">
          <header>
            <h2>Players who are away</h2>
            <button type="button" class="button icon" aria-label="Close" @click="$refs.others.close()"><q-icon name="close" /></button>
          </header>
          <div class="sheet-body">
            <button v-for="action in forOthers" :key="action.name" type="button" class="button"
              :aria-disabled="isResting" @click="act(action, $event)">{{ action.label }}</button>
          </div>
        </div>
      </dialog>
      <a v-if="$slots.default" class="button" href="/" :aria-disabled="isResting"
        @click="isResting && $event.preventDefault()"><slot /></a>
    </div>`,
};
