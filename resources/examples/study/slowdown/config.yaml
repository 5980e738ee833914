blind: true
params:
  statistic: { default: mean, choices: [mean, median] }
