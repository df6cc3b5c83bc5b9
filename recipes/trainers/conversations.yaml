# A mix for `envgen export --recipe`: mostly spoken conversations, some of them noisy.
export:
  - {share: 5, spoken: true}
  - {share: 3, spoken: true, noise: 0.3}
  - {share: 1, spoken: true, noise: 0.3, search: true}
  - {share: 1}
