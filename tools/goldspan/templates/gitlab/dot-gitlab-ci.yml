include:
  - local: .gitlab/goldspan.yml
