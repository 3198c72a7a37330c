import Card from "ono-card";

export default {
  components: { Card },
  props: { shown: Array },
  template: `
    <div class="fan">
      <Card v-for="(face, place) in shown" :key="face.name" :face="face"
        :style="{ '--turn': place - (shown.length - 1) / 2 }" />
    </div>`,
};
