"""Writes, as JSON, the pipeline that each tokenizer class builds from each kind of file, and the settings that it refuses.

Each part is `{"by": [settings], "then": {"values": part}}`, where a value is true, false, null, or - for a missing key.
A part is "file" where the class keeps that of tokenizer.json, and `{"patch": …}` where it only sets some of its fields.
"""

import inspect
import itertools
import json
import sys

from probe_support import FAST, ROLES, TEXT_SETTINGS, V5, class_names, find_class, load, train_sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto
from tokenizers import Regex, Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

# Some classes look these up by name.
NAMED = ["[CLS]", "[SEP]", "<s>", "</s>", "<|startoftranscript|>", "<|notimestamps|>"]
ROLE_TOKENS = {f"{role}_token": f"<${role}>" for role in ROLES}
WORDS = [
    "<unk>",
    "a",
    "b",
    "ab",
    "▁",
    "▁a",
    "Ġ",
    "Ġa",
    "a</w>",
    "a<file>",
    "b<file>",
    "<file>",
    *NAMED,
    *ROLE_TOKENS.values(),
]
VOCAB = {word: index for index, word in enumerate(WORDS)}
SETTINGS = [*TEXT_SETTINGS, "add_bos_token", "add_eos_token", "split_special_tokens"]
MISSING = "-"
WRONG_VALUES = {"string": "false", "number": 1, "null": None}
# Other parameters of a class may change its pipeline in ways that are not probed.
HARMLESS = {
    "self",
    "args",
    "kwargs",
    "errors",
    "clean_up_tokenization_spaces",
    "use_default_system_prompt",
    "trim_offsets",
    "extra_ids",
    "vocab",
    "merges",
}
SECTIONS = ["normalizer", "pre_tokenizer", "decoder"]
MODELS = {
    "BPE": lambda: models.BPE(VOCAB, [], end_of_word_suffix="<file>"),
    "WordPiece": lambda: models.WordPiece(VOCAB, unk_token="<file>"),
    "Unigram": lambda: models.Unigram([(word, -1.0) for word in WORDS], VOCAB["<file>"]),
}
PIECES = {kind: train_sentencepiece(kind, NAMED + list(ROLE_TOKENS.values()))[0] for kind in ["unigram", "bpe"]}


CHARSMAP = ModelProto.FromString(PIECES["unigram"]).normalizer_spec.precompiled_charsmap


def saved(model, on, wrapped=True, nested=False):
    """A tokenizer.json whose steps can be told from any class's own. `on` is the value of all their switches."""
    tokenizer = Tokenizer(MODELS[model]())
    tokenizer.normalizer = normalizers.BertNormalizer(False, on, on, on)
    if V5:
        tokenizer.normalizer = normalizers.Sequence([normalizers.Precompiled(CHARSMAP), tokenizer.normalizer])
    byte_level = pre_tokenizers.ByteLevel(add_prefix_space=on, trim_offsets=False, use_regex=False)
    tokenizer.pre_tokenizer = (
        pre_tokenizers.Sequence([pre_tokenizers.Split(Regex("<file>"), "isolated"), byte_level])
        if nested
        else byte_level
    )
    tokenizer.decoder = decoders.BPEDecoder("<file>")
    if wrapped:
        tokenizer.post_processor = processors.TemplateProcessing(
            "<file> $A", special_tokens=[("<file>", VOCAB["<file>"])]
        )
    return {"tokenizer.json": tokenizer.to_str()}


def without_charsmap(value):
    if isinstance(value, list):
        return [without_charsmap(item) for item in value]
    return (
        {key: "" if key == "precompiled_charsmap" else without_charsmap(item) for key, item in value.items()}
        if isinstance(value, dict)
        else value
    )


def observe(cls, files, config):
    tokenizer = load(cls, files, **ROLE_TOKENS, **config)
    try:
        backend = tokenizer.backend_tokenizer
        built = json.loads(backend.to_str())
        encoded = backend.encode("a")
        tokens = [backend.id_to_token(id) for id in encoded.ids]
        own = [index for index, sequence in enumerate(encoded.sequence_ids) if sequence is not None]
        wrapping = {"before": tokens[: own[0]], "after": tokens[own[-1] + 1 :]}
        if (
            "<$unk>" in wrapping["before"] + wrapping["after"]
            or tokenizer("a b")["input_ids"] != backend.encode("a b").ids
        ):
            return None
    except BaseException:
        return None
    model = {key: value for key, value in built["model"].items() if key not in ["vocab", "merges"]}
    return {
        **{section: without_charsmap(built[section]) for section in SECTIONS},
        "model": "file"
        if "<file>" in model.values() or ("tokenizer.json" in files and model.get("unk_id") == VOCAB["<file>"])
        else model,
        "wrapping": "file" if wrapping == {"before": ["<file>"], "after": []} else wrapping,
    }


def parts_of(cls, variants, config):
    """`variants` are the same files with opposite switches: a field that comes out alike in both is the class's doing."""
    seen = [observe(cls, files, config) for files in variants]
    if None in seen:
        return None
    parts = seen[0]
    written = [json.loads(files["tokenizer.json"]) for files in variants if "tokenizer.json" in files]
    for section in SECTIONS if written else []:
        built, own = [one[section] for one in seen], [without_charsmap(one[section]) for one in written]
        if built == own:
            parts[section] = "file"
        elif not V5 and built[0] and "<file>" not in json.dumps(own[0]) and built[0]["type"] == own[0]["type"]:
            parts[section] = {
                "patch": {
                    key: value
                    for key, value in built[0].items()
                    if key == "type" or (own[0][key] != own[1][key] and value == built[1][key])
                }
            }
        elif not V5 or "<file>" in json.dumps(built):
            return None
    return parts


def refusals(cls, files):
    refused = {
        key: [name for name, value in WRONG_VALUES.items() if not load(cls, files, **{key: value})] for key in SETTINGS
    }
    # A setting that fails whatever it is needs another file, and is not of the wrong type.
    return {key: kinds for key, kinds in refused.items() if kinds and load(cls, files, **{key: False})}


def needs_charsmap(cls, files):
    """A SentencePiece model that was trained with no normalization has no character map."""
    name, content = next(iter(files.items()))
    if not name.endswith(".model"):
        return False
    model = ModelProto.FromString(content)
    model.normalizer_spec.precompiled_charsmap = b""
    return not load(cls, {name: model.SerializeToString()}, **ROLE_TOKENS)


def describe_source(cls, variants):
    known = {}

    def parts(values):
        config = {key: value for key, value in values.items() if value != MISSING}
        key = json.dumps(config, sort_keys=True)
        if key not in known:
            known[key] = parts_of(cls, variants, config)
        return known[key]

    usual = parts({})
    if not usual:
        return None
    choices = {}
    for part in usual:
        of = lambda values, part=part: (parts(values) or {}).get(part, "unknown")
        matters = lambda key, of=of, part=part: any(
            of({key: value}) not in [usual[part], "unknown"] for value in [True, False, None]
        )
        by = [key for key in SETTINGS[:-1] if matters(key)]
        combinations = itertools.product([MISSING, True, False, None], repeat=len(by))
        label = lambda values: " ".join(value if value == MISSING else json.dumps(value) for value in values)
        choices[part] = {"by": by, "then": {label(values): of(dict(zip(by, values))) for values in combinations}}
    return {"parts": choices, "refuses": refusals(cls, variants[0])} | (
        {"needsCharsmap": True} if needs_charsmap(cls, variants[0]) else {}
    )


def sources(cls):
    for model, nested in itertools.product(MODELS, [False, True]):
        if observe(cls, saved(model, True, nested=nested), {}):
            yield "tokenizer.json", [saved(model, on, nested=nested) for on in [True, False]]
            yield "unwrapped", [saved(model, on, False, nested) for on in [True, False]]
            break
    name = cls.vocab_files_names.get("vocab_file", "tokenizer.model")
    if name == "vocab.json":
        yield name, [{name: json.dumps(VOCAB), "merges.txt": "#version: 0.2\na b\n"}]
    elif name == "vocab.txt":
        yield name, [{name: "".join(f"{word}\n" for word in WORDS)}]
    elif name.endswith(".model") and cls is not FAST:
        yield from ((kind, [{name: content}]) for kind, content in PIECES.items())


def describe(cls):
    parameters = inspect.signature(cls.__init__).parameters
    is_harmless = lambda name: (
        name in HARMLESS
        or name in SETTINGS
        or name.endswith(("_file", "_token", "special_tokens"))
        or name.startswith("_")
    )
    others = {name: parameter.default for name, parameter in parameters.items() if not is_harmless(name)}
    found = {kind: facts for kind, variants in sources(cls) if (facts := describe_source(cls, variants))}
    return {"sources": found, "otherSettings": json.loads(json.dumps(others, default=str))}


classes = {name: find_class(name) for name in class_names()} | {"PreTrainedTokenizer": FAST}
result = {name: describe(cls) for name, cls in classes.items() if inspect.isclass(cls) and issubclass(cls, FAST)}
with open(sys.argv[1], "w", encoding="utf-8") as file:
    json.dump({name: facts for name, facts in result.items() if facts["sources"]}, file)
