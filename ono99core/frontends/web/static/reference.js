// The reference to the language, with a box that narrows it to the rows that mention a word.

export default {
  props: { parts: Array },
  data: () => ({ sought: "" }),
  computed: {
    shown() {
      const mentions = (row) => row.join(" ").toLowerCase().includes((this.sought ?? "").trim().toLowerCase());
      return this.parts.map(([title, rows]) => [title, rows.filter(mentions)]).filter(([, rows]) => rows.length);
    },
  },
  template: `
    <div class="findings reference">
      <p>
        Each line is a key, a colon, a space and a value. What belongs to a key goes under it, indented: Enter does that
        for you, and Enter again steps back out. A # starts a comment. Ctrl+Space lists what may be written at the cursor.
      </p>
      <pre class="sample">cards:
  frog:
    count: 2
    effects:
      - add: 5
      - if: total &gt; 50
        then: [skip: 1]</pre>
      <q-input v-model="sought" label="Find in the reference" outlined dense clearable />
      <p v-if="!shown.length" role="status">Nothing mentions that.</p>
      <template v-for="[title, rows] in shown">
        <h3>{{ title }}</h3>
        <dl><template v-for="[word, about] in rows"><dt><code>{{ word }}</code></dt><dd>{{ about }}</dd></template></dl>
      </template>
    </div>`,
};
