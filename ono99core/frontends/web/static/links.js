// The links to a table, one open at a time, so that a private one is never shown by accident.

import SharedLink from "ono-link";

export default {
  components: { SharedLink },
  props: { shown: Array },
  template: `
    <div class="links">
      <details v-for="(link, place) in shown" :key="link.address" name="links" :open="place === 0" :class="{ private: link.isPrivate }">
        <summary>{{ link.title }}<span v-if="link.isPrivate" class="warning">Do not share</span></summary>
        <SharedLink :link="link" />
      </details>
    </div>`,
};
