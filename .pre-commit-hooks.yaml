- id: tokenizer-lens
  name: tokenizer-lens
  description: Checks Hugging Face tokenizer files by what will really load.
  language: node
  entry: tokenizer-lens check
  # A finding may stand in a sibling of the changed file, so whole folders are checked.
  pass_filenames: false
  files: '(^|/)(tokenizer(_config)?|added_tokens|special_tokens_map|vocab|(generation_)?config|chat_template|\.tokenizer-lens)\.json$|(^|/)(merges|vocab)\.txt$|\.(jinja|model)$'
