// The list of drafts, Open and Download. They ask nothing of the server, so they work without it.

import * as store from "/static/draft-store.js";
import { complain, current, fits, remove, start } from "/static/draft.js";

const BYTES_A_CHARACTER = 4;

// Null if the bytes are not UTF-8 text.
function asUtf8(bytes) {
  try {
    return bytes.includes(0) ? null : new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

export default {
  // `decode` hands the server a file in another encoding: its name, and its bytes in base 64.
  emits: ["decode"],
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
      start(store.find(draft.id)?.text ?? draft.text, draft.id);
      this.isOpen = false;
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
        const bytes = await file.arrayBuffer().then((buffer) => new Uint8Array(buffer), () => null);
        const text = bytes && asUtf8(bytes);
        if (!bytes) complain(`${file.name} cannot be read. Choose a ruleset file, not a folder.`);
        else if (text !== null && fits(text.length)) start(text);
        else if (text === null) this.askServer(file.name, bytes);
      }
      this.$refs.picker.value = "";
    },
    askServer(name, bytes) {
      if (window.socket.connected) this.$emit("decode", name, btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")));
      else complain(`${name} is not UTF-8 text, and only the server can read it. Open it again when the server is back.`);
    },
    download() {
      const { text } = current();
      const href = URL.createObjectURL(new Blob([text], { type: "application/yaml" }));
      Object.assign(document.createElement("a"), { href, download: store.fileNameOf(text) }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
  },
  template: `
    <div class="draft-tools">
      <button type="button" class="button tool" @click="list"><i class="material-icons" aria-hidden="true">history_edu</i><span>Drafts</span></button>
      <button type="button" class="button tool" @click="$refs.picker.click()"><i class="material-icons" aria-hidden="true">folder_open</i><span>Open</span></button>
      <button type="button" class="button tool" @click="download"><i class="material-icons" aria-hidden="true">download</i><span>Download</span></button>
      <input ref="picker" type="file" multiple hidden @change="openFiles($event.target.files)">
      <q-dialog v-model="isOpen" aria-label="Your drafts">
        <section class="sheet">
          <header>
            <h2>Your drafts</h2>
            <button type="button" class="button icon" title="Close" @click="isOpen = false"><i class="material-icons" aria-hidden="true">close</i><span>Close</span></button>
          </header>
          <div class="sheet-body" tabindex="0">
            <p class="muted">Only this browser has them, each under its <code>name</code>. Download one to keep it elsewhere.</p>
            <div v-for="draft in drafts" :key="draft.id" role="group" :aria-label="draft.name" class="offer" :class="{ deleted: deleted.has(draft.id) }">
              <p><strong>{{ draft.name }}</strong><span class="muted">{{ about(draft) }}{{ draft.id === openId ? " · in the editor" : "" }}</span></p>
              <button v-if="!deleted.has(draft.id)" type="button" class="button" @click="choose(draft)">Edit</button>
              <button type="button" class="button" @click="toggle(draft)">{{ deleted.has(draft.id) ? "Restore" : "Delete" }}</button>
            </div>
          </div>
        </section>
      </q-dialog>
    </div>`,
};
