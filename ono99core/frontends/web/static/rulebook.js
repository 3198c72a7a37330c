import Card from "ono-card";

export default {
  components: { Card },
  props: { shown: Array },
  template: `
    <article class="rulebook">
      <section v-for="section in shown">
        <h3>{{ section.title }}</h3>
        <ul v-if="section.cards.length">
          <li v-for="card in section.cards">
            <Card :face="card.face" />
            <p><strong>{{ card.face.name }}</strong> <span class="muted">× {{ card.count }}</span><br>{{ card.text }}</p>
          </li>
        </ul>
        <p v-for="paragraph in section.paragraphs">{{ paragraph }}</p>
      </section>
    </article>`,
};
