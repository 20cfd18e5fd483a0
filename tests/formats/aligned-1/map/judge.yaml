# Written by polyjudge align. card.md says how well this judge does.
name: aligned
criteria:
  fluency: {}
calibration: map.json
