// The list of drafts, Open and Download. They ask nothing of the server, so they work without it.

import * as store from "/static/draft-store.js";
import { complain, current, fits, open, remove } from "/static/draft.js";

const BYTES_A_CHARACTER = 4;

// Null unless the file is text in UTF-8 or UTF-16. A comment may hold other bytes.
async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2)] ?? "utf-8";
  const text = new TextDecoder(encoding).decode(bytes);
  return /\0|^[^#\n]*\ufffd/m.test(text) ? null : text;
}

export default {
  data: () => ({ isOpen: false, drafts: [], openId: null, deleted: new Set() }),
  mounted() {
    const withFiles = (act) => (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      event.stopPropagation(); // Or the text box would put the file in the middle of its text.
      act(event.dataTransfer.files);
    };
    addEventListener("dragover", withFiles(() => {}), true);
    addEventListener("drop", withFiles(this.openFiles), true);
  },
  methods: {
    list() {
      this.deleted.clear();
      this.drafts = store.all().map((draft) => ({ ...draft, name: store.nameOf(draft.text) }));
      this.openId = current().id;
      this.isOpen = true;
    },
    about({ text, changed }) {
      const lines = text.trimEnd().split("\n").length;
      const time = new Date(changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      return `${time} · ${lines} ${lines === 1 ? "line" : "lines"}`;
    },
    choose(draft) {
      if (draft.id !== this.openId) open(store.find(draft.id) ?? draft);
      this.isOpen = false;
    },
    duplicate(draft) {
      const { text } = draft.id === this.openId ? current() : (store.find(draft.id) ?? draft);
      this.choose({ text });
    },
    // A deleted draft keeps its row, with a way back, until the list is closed.
    toggle(draft) {
      if (this.deleted.has(draft.id)) {
        if (store.keep(draft)) this.deleted.delete(draft.id);
      } else {
        Object.assign(draft, store.find(draft.id));
        this.deleted.add(draft.id);
        remove(draft.id);
      }
      this.openId = current().id;
    },
    async openFiles(files) {
      for (const file of [...files]) {
        if (!fits(Math.floor(file.size / BYTES_A_CHARACTER))) continue;
        const text = await textOf(file).catch(() => null);
        if (text === null) complain(`${file.name} cannot be read as text. Choose a ruleset file that was saved as plain text, in UTF-8.`);
        else if (fits(text.length)) open({ text });
      }
      this.$refs.picker.value = "";
    },
    download() {
      const { text } = current();
      Quasar.exportFile(store.fileNameOf(text), text, "application/yaml");
    },
  },
  template: `
    <div class="draft-tools">
      <button type="button" class="button tool" @click="list"><q-icon name="history_edu" /><span>Drafts</span></button>
      <button type="button" class="button tool" @click="$refs.picker.click()"><q-icon name="folder_open" /><span>Open</span></button>
      <button type="button" class="button tool" @click="download"><q-icon name="download" /><span>Download</span></button>
      <input ref="picker" type="file" multiple hidden @change="openFiles($event.target.files)">
      <q-dialog v-model="isOpen" aria-label="Your drafts">
        <section class="sheet">
          <header>
            <h2>Your drafts</h2>
            <button type="button" class="button icon" title="Close" @click="isOpen = false"><q-icon name="close" /><span>Close</span></button>
          </header>
          <div class="sheet-body" tabindex="0">
            <p class="muted">Only this browser has them, each under its <code>name</code>. Download one to keep it elsewhere.</p>
            <div v-for="draft in drafts" :key="draft.id" role="group" :aria-label="draft.name" class="offer" :class="{ deleted: deleted.has(draft.id) }">
              <p><strong>{{ draft.name }}</strong><span class="muted">{{ about(draft) }}{{ draft.id === openId ? " · in the editor" : "" }}</span></p>
              <button v-if="!deleted.has(draft.id)" type="button" class="button" @click="choose(draft)">Edit</button>
              <button v-if="!deleted.has(draft.id)" type="button" class="button" @click="duplicate(draft)">Duplicate</button>
              <button type="button" class="button" @click="toggle(draft)">{{ deleted.has(draft.id) ? "Restore" : "Delete" }}</button>
            </div>
          </div>
        </section>
      </q-dialog>
    </div>`,
};
