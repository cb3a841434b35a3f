- id: evenhand
  name: evenhand
  description: Flag generic he, sex-marked terms and claims about a whole gender.
  entry: evenhand check --skip-other-languages
  language: python
  files: (?i)\.(md|markdown|txt|html?|xhtml)$
  # One process loads the models once and shares the files among its own workers.
  require_serial: true
