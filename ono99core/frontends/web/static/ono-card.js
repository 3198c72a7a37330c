// A card's face, or with no face its back. Its size is the CSS variable --card.

export default {
  props: { face: Object },
  computed: {
    letters() {
      return [...this.face.name].length;
    },
    // Sized so that the longest word fits on a line, and the whole name on the card.
    nameSize() {
      const longest = Math.max(...this.face.name.split(" ").map((word) => [...word].length));
      const perLine = Math.max(Math.min(longest, 10), Math.sqrt(this.letters) * 1.7);
      return { "--name": Math.min(this.face.icon ? 0.36 : 0.48, 1.18 / perLine) };
    },
  },
  template: `
    <span v-if="!face" class="card back" aria-hidden="true"></span>
    <span v-else class="card" :class="[face.colour, { pictured: face.icon }]" :style="nameSize" aria-hidden="true">
      <template v-if="letters <= 3">
        <span class="index">{{ face.name }}</span>
        <span class="index upturned">{{ face.name }}</span>
      </template>
      <i v-if="face.icon && letters <= 16" class="material-icons">{{ face.icon }}</i>
      <span class="name">{{ face.name }}</span>
      <span v-if="face.hint" class="hint">{{ face.hint }}</span>
    </span>`,
};
