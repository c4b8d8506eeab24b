AllCops:
  NewCops: enable
  SuggestExtensions: false

# As Rails itself generates an application.
Style/StringLiterals:
  EnforcedStyle: double_quotes
Style/FrozenStringLiteralComment:
  Enabled: false
Style/Documentation:
  Enabled: false
