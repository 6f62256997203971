name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: actions/setup-python@v5
        with:
          python-version: '3.12'
      - name: Install transformers 4 and 5
        run: |
          for version in 4.57 5.17; do
            python -m venv "$RUNNER_TEMP/transformers$version"
            "$RUNNER_TEMP/transformers$version/bin/pip" install "transformers==$version.*" jinja2 sentencepiece protobuf
            echo "TOKENIZER_LENS_PYTHON_V${version%%.*}=$RUNNER_TEMP/transformers$version/bin/python" >> "$GITHUB_ENV"
          done
          python -m venv "$RUNNER_TEMP/torch"
          "$RUNNER_TEMP/torch/bin/pip" install "transformers==5.17.*" torch peft jinja2 sentencepiece protobuf pillow torchvision
          echo "TOKENIZER_LENS_PYTHON_TORCH=$RUNNER_TEMP/torch/bin/python" >> "$GITHUB_ENV"
      - run: npm test
      - name: Run the editor suite in desktop VS Code
        run: xvfb-run -a npm run test:editor
      - run: npm run test:package
      - run: npm run test:conformance
