- id: tokenizer-lens
  name: tokenizer-lens
  description: Checks Hugging Face tokenizer files by what will really load.
  language: node
  # A finding may stand in a sibling of a staged file, so its whole folder is checked.
  entry: tokenizer-lens check --changed
  require_serial: true
  files: '(^|/)(tokenizer(_config)?|added_tokens|special_tokens_map|vocab|(generation_)?config|chat_template|\.tokenizer-lens)\.json$|(^|/)(merges|vocab)\.txt$|\.(jinja|model)$'
