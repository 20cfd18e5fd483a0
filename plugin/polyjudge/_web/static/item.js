// The report's dialog that shows one item: its ratings first, and then its texts.
//
// An open item is a step in the browser's history, so that Back closes it.

/** The number of the item that is open, or null. */
let openedItem = null;

function startItemDialog() {
  keepPlaceOf("item", { read: () => openedItem, show: showItem });
  byId("item").onclose = () => {
    // If the reader closed it, and not the history, its step is still to be left.
    if (openedItem !== null && !byId("item").open) history.back();
  };
}

function openItem(item) {
  if (openedItem !== null) return; // A double click must not add a second step.
  savePlace();
  showItem(item);
  savePlace({ newStep: true });
}

/** Shows an item, or closes the dialog if the report has no such item. */
async function showItem(item) {
  openedItem = item in allItems ? item : null;
  if (openedItem === null) {
    byId("item").close();
    return;
  }
  const exampleNumber = index.exampleOfItem[item];
  const part = await unpack(`part-${index.partOfExample[exampleNumber]}`);
  if (openedItem !== item) return; // The reader went back in the meantime.
  const example = part[exampleNumber];

  const title = [isolated(example.id), " · ", isolated(columnValue("criterion", item))];
  if (index.columns.language.names.length > 1) title.push(" · ", languageName(item));
  byId("item-title").replaceChildren(...title);
  byId("item-body").replaceChildren(element("div", {}, itemNodes(item, example)));
  byId("item").showModal();
  byId("item").scrollTop = 0;
}

function itemNodes(item, example) {
  // A rating leaves out the fields that hold their defaults: an empty name, or the source "judge".
  const ratings = example.ratings.filter((rating) =>
    rating.criterion === columnValue("criterion", item) &&
    (rating.system ?? "") === columnValue("system", item) &&
    (rating.opponent ?? "") === columnValue("opponent", item));
  const labels = ratings.filter((rating) => rating.source);
  const verdicts = ratings.filter((rating) => !rating.source);
  const isOfChosenJudge = (rating) => !rating.source && rating.rater === chosenJudge().name;
  const replies = ratings.filter((rating) => rating.reply);
  const issues = issuesOf(item);
  return [
    element("div", { className: "sides ratings" }, labelsTable(item, labels), verdictsTable(item, verdicts)),
    judgeWarning(chosenJudge()),
    issues.length > 0 && textBlock("Issues", issues.join("\n")),
    replies.filter(isOfChosenJudge).map((rating) => replyBlock(rating, item)),
    exampleNodes(withSystemTexts(item, example), responsesOf(item, example)),
    rubricBlock(example.rubric ?? criterionOf(item)),
    replies.filter((rating) => !isOfChosenJudge(rating)).map((rating) => replyBlock(rating, item)),
  ];
}

// The ratings

function ratingsTable(caption, rows) {
  if (rows.length === 0) return "";
  return element("table", { className: "list" }, element("caption", {}, caption), rows);
}

/** Returns a row with a rater and a rating. The `main` one is that which the list of items shows. */
function ratingRow(rater, rating, { main = false } = {}) {
  return Object.assign(tableRow("td", [rater, rating]), { className: main ? "main" : "" });
}

/** Returns a table with the item's label, and each rating that stands behind it or beside it. */
function labelsTable(item, labels) {
  const criterion = criterionOf(item);
  const rows = labels.map((label) => {
    let remark = ["human", label.rater].includes(label.source) ? "" : ` (${label.source})`;
    if (label.variant) remark += " (a second opinion, not in the label)";
    return ratingRow([isolated(label.rater), remark], singleText(label, criterion), {
      main: labels.length === 1,
    });
  });
  if (labels.length > 1) {
    const name = criterion.kind === "preference" || criterion.kind === "binary" ? "Together" : "Mean";
    rows.unshift(ratingRow(name, scoreText(index.labels[item], criterion), { main: true }));
  }
  return ratingsTable(index.labelsHeading, rows);
}

/** Returns a table with each judge's verdict, the chosen judge first. */
function verdictsTable(item, verdicts) {
  const chosen = chosenJudge();
  const judges = [chosen, ...index.judges.filter((judge) => judge !== chosen)];
  const rows = judges.filter((judge) => judge && judge.verdicts[item] !== null).map((judge) => {
    const calls = verdicts.filter((verdict) => verdict.rater === judge.name);
    const callLines = calls.map((call) =>
      element("small", {}, singleText(call, criterionOf(item)), callRemark(call, item)));
    const verdict = [judgeText(judge, item), calls.length > 1 && callLines];
    return ratingRow(judgeName(judge), verdict, { main: judge === chosen });
  });
  return ratingsTable("Judges", rows);
}

function judgeName({ name, warning }) {
  const flag = warning && element("span", { className: "flag", title: warning }, "⚠\ufe0e");
  return [isolated(name), flag];
}

/** Returns one rating as text, or the cause of its failure. */
function singleText(rating, criterion) {
  return rating.failure ? `failed: ${causeText(rating.failure)}` : scoreText(rating.value, criterion);
}

/** Returns in which order a judge saw a pair. */
function callRemark(call, item) {
  if (call.source || !columnValue("opponent", item)) return "";
  return call.swapped ? " (B shown first)" : " (A shown first)";
}

// The texts

function replyBlock(rating, item) {
  const judge = !rating.source && index.judges.find(({ name }) => name === rating.rater);
  const title = [
    judge ? judgeName(judge) : isolated(rating.rater),
    rating.swapped ? " (shown B first, and calling it A)" : "",
    ": ",
    singleText(rating, criterionOf(item)),
  ];
  return textBlock(title, rating.reply, { scrolls: true });
}

function rubricBlock(rubric) {
  const lines = [rubric.description, ...levelLines(rubric)].filter(Boolean);
  return lines.length > 0 && textBlock("Rubric", lines.join("\n"));
}

/** Returns the example with the texts of the item's own systems, as `Example.shown_with` does. */
function withSystemTexts(item, example) {
  const systems = [columnValue("system", item)];
  if (columnValue("opponent", item)) systems.push(columnValue("opponent", item));
  const texts = { ...example.texts };
  for (const [name, bySystem] of Object.entries(example.system_texts)) {
    const own = systems.map((system) => (Object.hasOwn(bySystem, system) ? bySystem[system] : ""));
    const isShared = new Set(own).size === 1;
    texts[name] = isShared ? own[0] : own.map((text, side) => `[${"AB"[side]}]\n${text || "-"}`).join("\n\n");
  }
  return { ...example, texts };
}

/** Returns the {title, text} of the item's response or pair, as far as the study has the texts. */
function responsesOf(item, example) {
  const system = columnValue("system", item);
  const opponent = columnValue("opponent", item);
  let sides;
  if (opponent) {
    sides = [{ prefix: "A: ", name: system }, { prefix: "B: ", name: opponent }];
  } else {
    sides = [{ prefix: system ? "Response of " : "Response", name: system }];
  }
  const sidesWithText = sides.filter(({ name }) => Object.hasOwn(example.responses, name));
  return sidesWithText.map(({ prefix, name }) => ({
    title: [prefix, isolated(name)],
    text: example.responses[name],
  }));
}

/** Returns the texts of the item's issues, from all analyses. */
function issuesOf(item) {
  return index.analyses.flatMap((analysis) => {
    const positions = analysis.issuesByItem[item] ?? [];
    return positions.map((position) => analysis.issues[position]);
  });
}
