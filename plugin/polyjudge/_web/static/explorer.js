// The report's list of items, with its filters. `item.js` shows one of them.
//
// An item is one response or pair on one criterion. The code knows it by its number, which is its
// place in the lists of the index. `report/explorer.py` writes the index and describes it.

const PAGE_SIZE = 25;
/** The gap of an item that lacks a verdict or a label. It sorts after every real gap. */
const NO_GAP = -1;
/** The choices of the filter "outcome", beside the causes of failure. */
const READ = "read";
const FAILED = "failed";

let index;
let allItems = [];
/** The items that pass the filters, the largest disagreement first. */
let filteredItems = [];
/** The place in `filteredItems` of the first row shown. */
let pageStart = 0;

// Reading the data

/** Returns the data in a script element, which holds JSON that is gzipped and then in base64. */
async function unpack(id) {
  const binary = atob(byId(id).textContent);
  const bytes = new Uint8Array(binary.length);
  for (let position = 0; position < binary.length; position++) {
    bytes[position] = binary.charCodeAt(position);
  }
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).json();
}

/** Returns an item's "language", "criterion", "system" or "opponent". */
function columnValue(column, item) {
  const { names, codes } = index.columns[column];
  return names[codes[item]];
}

function criterionOf(item) {
  return index.criteria[columnValue("criterion", item)];
}

function isNumber(value) {
  return typeof value === "number";
}

function formatCount(count) {
  return count.toLocaleString("en");
}

/** Returns a verdict or a label as text. A worded scale gives its word, and then its number. */
function scoreText(value, criterion) {
  if (!isNumber(value) || criterion.labels.length === 0) return verdictText(value, criterion);
  const below = criterion.labels[Math.floor(value) - criterion.low];
  const above = criterion.labels[Math.ceil(value) - criterion.low];
  const words = below === above ? below : `${below} to ${above}`;
  return [isolated(words), ` (${roundToHundredths(value)})`];
}

function causeText(cause) {
  return cause.replaceAll("_", " ");
}

/** Returns a judge's verdict on an item, and the causes of any failed calls. */
function judgeText(judge, item) {
  const verdict = judge.verdicts[item];
  const causes = judge.failures[item]?.map(causeText).join(", ");
  if (!causes) return scoreText(verdict, criterionOf(item));
  if (!isNumber(verdict)) return `failed: ${causes}`;
  return [scoreText(verdict, criterionOf(item)), `, and a call failed: ${causes}`];
}

/** Returns the paragraph that says what is wrong with a judge's verdicts, if anything is. */
function judgeWarning(judge) {
  if (!judge?.warning) return "";
  return element("p", { className: "warning" }, isolated(judge.name), `: ${judge.warning}`);
}

// Filtering

function filterField(name) {
  return byId("filters").elements[name];
}

/** Returns the chosen judge, or undefined if the study has none. */
function chosenJudge() {
  return index.judges[filterField("judge").selectedIndex];
}

/** Returns the chosen judge's verdict on each item. With no judge, the labels stand in. */
function chosenScores() {
  return chosenJudge()?.verdicts ?? index.labels;
}

function chosenAnalysis() {
  return index.analyses[filterField("analysis").selectedIndex];
}

function gapBetween(score, label) {
  if (!isNumber(score) || !isNumber(label)) return NO_GAP;
  return roundToHundredths(Math.abs(score - label));
}

/** Returns a test of an item for each filter that is set. */
function activeFilters(scores, gaps) {
  const filters = [];
  for (const column of ["language", "criterion"]) {
    const value = filterField(column).value;
    if (value) filters.push((item) => columnValue(column, item) === value);
  }
  const system = filterField("system").value;
  if (system) {
    filters.push((item) =>
      columnValue("system", item) === system || columnValue("opponent", item) === system);
  }

  const outcome = filterField("outcome").value;
  if (outcome) filters.push(outcomeFilter(outcome, chosenJudge()));

  // An empty number field gives NaN.
  const low = filterField("low").valueAsNumber;
  if (!isNaN(low)) filters.push((item) => isNumber(scores[item]) && scores[item] >= low);
  const high = filterField("high").valueAsNumber;
  if (!isNaN(high)) filters.push((item) => isNumber(scores[item]) && scores[item] <= high);
  const minGap = filterField("gap").valueAsNumber;
  if (!isNaN(minGap)) filters.push((item) => gaps[item] >= minGap);

  const tickedBoxes = byId("filters").querySelectorAll("[type=checkbox]:checked");
  const tickedIssues = [...tickedBoxes].map((box) => Number(box.value));
  if (tickedIssues.length > 0) filters.push(issueFilter(tickedIssues));
  return filters;
}

/** Returns a test of whether a judge's calls on an item were all read, or one failed. */
function outcomeFilter(outcome, { verdicts, failures }) {
  if (outcome === READ) return (item) => verdicts[item] !== null && !(item in failures);
  if (outcome === FAILED) return (item) => item in failures;
  return (item) => failures[item]?.includes(outcome);
}

/** Returns a test of whether an item has any, all or none of the ticked issues. */
function issueFilter(tickedIssues) {
  const issuesByItem = chosenAnalysis().issuesByItem;
  const match = filterField("match").value;
  return (item) => {
    const itemIssues = issuesByItem[item];
    if (itemIssues === null) return false; // Its issues are unknown.
    const hasIssue = (issue) => itemIssues.includes(issue);
    if (match === "any") return tickedIssues.some(hasIssue);
    if (match === "all") return tickedIssues.every(hasIssue);
    return !tickedIssues.some(hasIssue);
  };
}

function applyFilters() {
  const scores = chosenScores();
  const gaps = allItems.map((item) =>
    criterionOf(item).hasFixedScale ? gapBetween(scores[item], index.labels[item]) : NO_GAP,
  );
  const filters = activeFilters(scores, gaps);
  filteredItems = allItems.filter((item) => filters.every((passes) => passes(item)));

  // As a share of its scale, a gap can be compared with one on another criterion.
  const relativeGaps = allItems.map((item) => {
    if (gaps[item] === NO_GAP) return NO_GAP;
    const { low, high } = criterionOf(item);
    return gaps[item] / (high - low);
  });
  filteredItems.sort((first, second) => relativeGaps[second] - relativeGaps[first]);

  let count = `${formatCount(filteredItems.length)} of ${formatCount(allItems.length)} items`;
  if (chosenJudge() && filteredItems.some((item) => gaps[item] !== NO_GAP)) {
    count += ", the largest disagreement first";
  }
  byId("count").textContent = count;
  byId("judge-warning").replaceChildren(judgeWarning(chosenJudge()));
  if (index.analyses.length > 0) {
    showIssueShares(filteredItems, ".filtered-share");
    showIssueShares(allItems, ".overall-share");
  }
}

// The table of issues

function listIssues() {
  const rows = chosenAnalysis().issues.map((issue, position) => {
    const box = element("input", { type: "checkbox", name: "issue", value: position });
    return element("tr", {},
      element("td", {}, element("label", {}, box, isolated(issue))),
      element("td", { className: "filtered-share" }),
      element("td", { className: "overall-share" }));
  });
  byId("issue-rows").replaceChildren(...rows);
}

/** Fills one column of the table with the share of these items that has each issue. */
function showIssueShares(items, cellSelector) {
  const issuesByItem = chosenAnalysis().issuesByItem;
  const mappedItems = items.filter((item) => issuesByItem[item] !== null);
  byId("issue-rows").querySelectorAll(cellSelector).forEach((cell, issue) => {
    const count = mappedItems.filter((item) => issuesByItem[item].includes(issue)).length;
    const percent = Math.round(100 * count / mappedItems.length);
    cell.textContent = mappedItems.length > 0 ? `${percent}% (${formatCount(count)})` : "–";
  });
}

// The table of items

function showPage(start) {
  pageStart = start < filteredItems.length ? start : 0;
  const items = filteredItems.slice(pageStart, pageStart + PAGE_SIZE);
  const end = pageStart + items.length;
  byId("head").replaceChildren(tableRow("th", shownColumns().map((column) => column.heading)));
  byId("rows").replaceChildren(...items.map(itemRow));
  const range = `${formatCount(pageStart + 1)} to ${formatCount(end)}`;
  byId("page").textContent = items.length > 0 ? range : "";
  byId("previous").disabled = pageStart === 0;
  byId("next").disabled = end >= filteredItems.length;
}

/** Shows another page from its first row. */
function turnPage(start) {
  showPage(start);
  if (byId("count").getBoundingClientRect().top < 0) byId("count").scrollIntoView();
  savePlace();
}

/** Returns the {heading, cell} of each column that has something to tell. */
function shownColumns() {
  const judge = chosenJudge();
  const { language, system } = index.columns;
  const columns = [
    { heading: "Item", cell: itemButton },
    judge && { heading: judgeName(judge), cell: (item) => judgeText(judge, item) },
    {
      heading: index.labelsHeading,
      cell: (item) => scoreText(index.labels[item], criterionOf(item)),
    },
    { heading: "Criterion", cell: (item) => isolated(columnValue("criterion", item)) },
    system.names.some(Boolean) && { heading: "System", cell: systemNames },
    language.names.length > 1 && { heading: "Language", cell: languageName },
  ];
  return columns.filter(Boolean);
}

function itemRow(item) {
  return tableRow("td", shownColumns().map((column) => column.cell(item)));
}

function itemButton(item) {
  const id = index.exampleIds[index.exampleOfItem[item]];
  return element("button", { type: "button", onclick: () => openItem(item) }, isolated(id));
}

function systemNames(item) {
  const opponent = columnValue("opponent", item);
  const system = isolated(columnValue("system", item));
  return opponent ? [system, " against ", isolated(opponent)] : system;
}

function languageName(item) {
  return index.languageNames[columnValue("language", item)];
}

// The reader's place

/** Returns the filters and the page, and the height that the list takes. */
function listPlace() {
  return {
    filters: [...new FormData(byId("filters"))],
    pageStart,
    height: byId("explorer").offsetHeight,
  };
}

function showListPlace(place) {
  // Filling the table anew would take the focus from the row of an item that was just closed.
  const isShown = JSON.stringify(place.filters) === JSON.stringify(listPlace().filters);
  if (isShown && place.pageStart === pageStart) return;

  for (const [name, value] of place.filters) {
    if (name !== "issue") setFilter(name, value);
  }
  if (index.analyses.length > 0) listIssues();
  for (const box of byId("issue-rows")?.querySelectorAll("input") ?? []) {
    box.checked = place.filters.some(([name, value]) => name === "issue" && value === box.value);
  }
  applyFilters();
  showPage(place.pageStart);
}

/** Sets a filter. The report may have been written anew, so the filter or its choice may be gone. */
function setFilter(name, value) {
  const field = filterField(name);
  if (!field) return;
  field.value = value;
  if (field.selectedIndex === -1) field.selectedIndex = 0;
}

// Starting

/** Fills a menu with a [text, value] for each choice, and hides it if there is nothing to choose. */
function fillMenu(name, choices, { withAll = false } = {}) {
  const menu = filterField(name);
  if (withAll) menu.append(new Option("All", ""));
  menu.append(...choices.map(([text, value]) => new Option(text, value)));
  menu.parentNode.hidden = choices.length < 2;
}

function fillMenus() {
  const { language, criterion, system, opponent } = index.columns;
  const systems = [...new Set([...system.names, ...opponent.names])].filter(Boolean).sort();
  const languages = language.names.map((code) => [index.languageNames[code], code]).sort();
  const judges = index.judges.map(({ name, warning }) => [warning ? `${name} ⚠` : name, name]);
  fillMenu("judge", judges);
  fillMenu("language", languages, { withAll: true });
  fillMenu("criterion", criterion.names.map((name) => [name, name]), { withAll: true });
  fillMenu("system", systems.map((name) => [name, name]), { withAll: true });
  fillMenu("outcome", outcomeChoices(), { withAll: true });
  if (index.analyses.length > 0) fillMenu("analysis", index.analyses.map(analysisChoice));
}

/** Returns the choices of the filter "outcome". There are none if no call failed. */
function outcomeChoices() {
  const causes = new Set(index.judges.flatMap((judge) => Object.values(judge.failures).flat()));
  if (causes.size === 0) return [];
  const byCause = [...causes].sort().map((cause) => [`Failed: ${causeText(cause)}`, cause]);
  return [["Read", READ], ["Failed", FAILED], ...byCause];
}

function analysisChoice(analysis, position) {
  const subject = analysis.about === "judge" ? "Faults of" : "Faults found by";
  return [`${subject} ${analysis.rater} (${position + 1})`, position];
}

function showFirstPage() {
  applyFilters();
  showPage(0);
}

/** Lists the items on which a judge failed for one cause. */
function showFailures({ judge, cause }) {
  byId("filters").reset();
  if (index.analyses.length > 0) listIssues();
  setFilter("judge", judge);
  setFilter("outcome", cause);
  showFirstPage();
  savePlace();
}

async function startExplorer() {
  // After a reload, the browser can return to its scroll position only if the page is as long.
  byId("explorer").style.minHeight = `${history.state?.list?.height ?? 0}px`;
  index = await unpack("index");
  allItems = [...index.exampleOfItem.keys()];
  fillMenus();
  if (index.analyses.length > 0) listIssues();
  showFirstPage();

  byId("filters").oninput = (event) => {
    if (event.target.name === "analysis") listIssues();
    showFirstPage();
    savePlace();
  };
  byId("filters").onsubmit = (event) => event.preventDefault();
  byId("previous").onclick = () => turnPage(pageStart - PAGE_SIZE);
  byId("next").onclick = () => turnPage(pageStart + PAGE_SIZE);
  for (const link of document.querySelectorAll("a[data-cause]")) {
    link.onclick = () => showFailures(link.dataset);
  }
  keepPlaceOf("list", { read: listPlace, show: showListPlace });
  startItemDialog();
  byId("explorer").style.minHeight = "";
  savePlace();
}

if (byId("index")) {
  startExplorer().catch((error) => {
    byId("count").textContent = `The items could not be shown: ${error}`;
  });
}
