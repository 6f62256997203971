"""Usage: python probe_llama_cpp.py OUTPUT CHECKOUT BUILD. Writes the facts that we need of a checkout of llama.cpp."""
import ast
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
from conversion.base import ModelBase, ModelType, TextModel

# The methods that choose a vocabulary, under the names that loaders/llama-cpp/ways.ts gives them.
FAMILIES = {
    "TextModel": "default", "Llama4Model": "default", "LlamaModel": "llama", "Mistral3Model": "llama",
    "Qwen2Model": "qwen", "Qwen2VLModel": "qwen", "Qwen3Model": "qwen", "Qwen3MoeModel": "default",
    "GemmaModel": "gemma", "Gemma2Model": "gemma2", "Gemma3Model": "gemma3", "Gemma3NModel": "gemma3", "Phi3MiniModel": "phi3",
}
HELPERS = ["get_vocab_base", "get_vocab_base_pre", "_set_vocab_gpt2", "_set_vocab_sentencepiece", "does_token_look_special"]


def owner(method):
    return method.__qualname__.split(".")[0]


def architectures():
    conversion.load_all_models()
    classes = ModelBase._model_classes[ModelType.TEXT]
    gone = set(FAMILIES) - {owner(model.set_vocab) for model in classes.values()}
    if gone:
        sys.exit(f"These classes no longer choose a vocabulary: {gone}")
    found = {}
    for name, model in sorted(classes.items()):
        family = FAMILIES.get(owner(model.set_vocab))
        if family and all(owner(getattr(model, helper)) == "TextModel" for helper in HELPERS):
            found[name] = family
    return found


def check_text(source):
    assignments = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Assign))
    return next(node.value.value for node in assignments if getattr(node.targets[0], "id", "") == "chktxt")


def stop_names():
    source = Path(checkout, "src", "llama-vocab.cpp").read_text(encoding="utf-8")
    starts = [rf"if \(special_fim_{kind}_id == LLAMA_TOKEN_NULL\)" for kind in ("pad", "rep", "sep")] + [r"special_eog_ids\.clear\(\)"]
    conditions = (re.search(start + r".*?if \(false(.*?)\) \{", source, re.S)[1] for start in starts)
    return sorted({name for condition in conditions for name in re.findall(r't\.first == "(.*?)"', condition)})


source = textwrap.dedent(inspect.getsource(TextModel.get_vocab_base_pre))
facts = {
    "converter": {
        "build": build,
        "architectures": architectures(),
        "checkText": check_text(source),
        "hashes": sorted(set(re.findall(r'chkhsh == "(\w{64})"', source))),
        "stopNames": stop_names(),
    },
    "blocks": {int(kind): sizes for kind, sizes in gguf.GGML_QUANT_SIZES.items()},
}
Path(output).write_text(json.dumps(facts), encoding="utf-8")
