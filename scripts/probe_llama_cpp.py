"""Usage: python probe_llama_cpp.py OUTPUT CHECKOUT BUILD. Writes the facts that we need of a checkout of llama.cpp."""

import ast
import builtins
import inspect
import json
import re
import sys
import textwrap
from pathlib import Path

output, checkout, build = sys.argv[1:]
sys.path[:0] = [checkout, str(Path(checkout, "gguf-py"))]
import conversion
import gguf
import jinja2.sandbox
from conversion.base import ModelBase, ModelType, TextModel

# The methods that choose a vocabulary, under the names that loaders/llama-cpp/ways.ts gives them.
FAMILIES = {
    "TextModel": "default",
    "Llama4Model": "default",
    "LlamaModel": "llama",
    "Mistral3Model": "llama",
    "Qwen2Model": "qwen",
    "Qwen2VLModel": "qwen",
    "Qwen3Model": "qwen",
    "Qwen3MoeModel": "default",
    "GemmaModel": "gemma",
    "Gemma2Model": "gemma2",
    "Gemma3Model": "gemma3",
    "Gemma3NModel": "gemma3",
    "Phi3MiniModel": "phi3",
    "Gemma4Model": "gemma4",
    "DeepseekV2Model": "default",
    "Glm4Model": "glm4",
    "ChatGLMModel": "chatglm",
}
# The same, for any method that has only this in it.
BODIES = {
    "self._set_vocab_gpt2()": "default",
    "self._set_vocab_sentencepiece()": "pieces",
    "return self._set_vocab_glm()": "glm",
    "try: self._set_vocab_sentencepiece() except FileNotFoundError: self._set_vocab_gpt2()": "qwen",
}
HELPERS = [
    "get_vocab_base",
    "get_vocab_base_pre",
    "_set_vocab_gpt2",
    "_set_vocab_sentencepiece",
    "does_token_look_special",
]


def owner(method):
    return method.__qualname__.split(".")[0]


def body_of(method):
    [function] = ast.parse(textwrap.dedent(inspect.getsource(method))).body
    return " ".join(ast.unparse(function.body).split())


def architectures():
    """Each that the converter knows, with its family if we follow it."""
    conversion.load_all_models()
    classes = ModelBase._model_classes[ModelType.TEXT]
    gone = set(FAMILIES) - {owner(model.set_vocab) for model in classes.values()}
    if gone:
        sys.exit(f"These classes no longer choose a vocabulary: {gone}")
    found = {}
    for name, model in sorted(classes.items()):
        family = FAMILIES.get(owner(model.set_vocab)) or BODIES.get(body_of(model.set_vocab))
        found[name] = family if all(owner(getattr(model, helper)) == "TextModel" for helper in HELPERS) else None
    return found


def check_text(source):
    assignments = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Assign))
    return next(node.value.value for node in assignments if getattr(node.targets[0], "id", "") == "chktxt")


def stop_names():
    starts = [rf"if \(special_fim_{kind}_id == LLAMA_TOKEN_NULL\)" for kind in ("pad", "rep", "sep")] + [
        r"special_eog_ids\.clear\(\)"
    ]
    conditions = (re.search(start + r".*?if \(false(.*?)\) \{", loader, re.S)[1] for start in starts)
    return sorted({name for condition in conditions for name in re.findall(r't\.first == "(.*?)"', condition)})


def names_of(variable, text):
    return sorted(set(re.findall(variable + r' *== "(.*?)"', text)))


def adding_bos():
    branches = re.findall(r"\(([^{}]*)\) \{[^{}]*add_bos = true;", loader)
    return names_of("tokenizer_pre", "".join(branches))


def uses():
    """For each built-in of Jinja and each type that it works on, some expressions that use it."""
    jinja = jinja2.sandbox.ImmutableSandboxedEnvironment()
    values = {
        "str": ["'a b'", "'%s'", "'1'"],
        "list": ["['a', 'b']", "[1, 2]", "[{'a': 1}]"],
        "dict": ["{'a': 1}"],
        "int": ["2"],
    }
    arguments = ["", "'a'", "1", "5", "'a', 'b'", "'string'", "'upper'", "['a']", "attribute='a'", "a=1"]
    found = {f"function {name}": [f"{name}({given})" for given in arguments] for name in jinja.globals}
    for kind, samples in values.items():
        calls = [(f"({value})", given) for value in samples for given in arguments]
        methods = (name for name in dir(getattr(builtins, kind)) if not name.startswith("_"))
        found |= {f"method {kind} {name}": [f"{value}.{name}({given})" for value, given in calls] for name in methods}
        for role, sign, names in [("filter", "|", jinja.filters), ("test", "is", jinja.tests)]:
            for name in filter(str.isidentifier, names):
                found[f"{role} {kind} {name}"] = [
                    f"{value} {sign} {name}{given and f'({given})'}" for value, given in calls
                ]
        found |= {
            f"operator {kind} {sign}": [f"{value} {sign} {given}" for value, given in calls if given] for sign in "%*"
        }
    found["filter list map(FILTER)"] = [f"['a'] | map('{name}')" for name in ("upper", "trim", "string")]

    def works(expression):
        try:
            jinja.from_string("{% set x = " + expression + " %}{{ x | list if x is iterable }}").render()
        except Exception:
            return False
        return True

    return {use: working for use, expressions in found.items() if (working := list(filter(works, expressions)))}


loader = Path(checkout, "src", "llama-vocab.cpp").read_text(encoding="utf-8")
source = textwrap.dedent(inspect.getsource(TextModel.get_vocab_base_pre))
facts = {
    "converter": {
        "build": build,
        "architectures": architectures(),
        "checkText": check_text(source),
        "hashes": sorted(set(re.findall(r'chkhsh == "(\w{64})"', source))),
        "stopNames": stop_names(),
        "models": names_of("tokenizer_model", loader),
        "preTokenizers": names_of("tokenizer_pre", loader),
        "preTokenizersWithBos": adding_bos(),
    },
    "uses": uses(),
    "blocks": {int(kind): sizes for kind, sizes in gguf.GGML_QUANT_SIZES.items()},
}
Path(output).write_text(json.dumps(facts), encoding="utf-8")
