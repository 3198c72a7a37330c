- id: ono99-verify
  name: ono99 verify
  description: Prove the claims of each changed ruleset, and that its game cannot get stuck.
  entry: ono99 verify
  language: python
  additional_dependencies: [z3-solver>=4.13]
  files: (^|/)rulesets?/.*\.ya?ml$
