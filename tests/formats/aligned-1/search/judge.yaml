# Written by polyjudge align. card.md says how well this judge does.
model: openai-api/local/judge
name: aligned
criteria:
  fluency:
    description: Count the mountains.
    language: en
learned_from: learned.json
examples:
  source: examples
  count: 4
  choose: fixed
