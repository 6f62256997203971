"""Writes, as JSON, what each tokenizer class of the installed transformers does with tiny folders."""

import inspect
import json
import os
import sys
import tempfile
import warnings

os.environ.update(HF_HUB_OFFLINE="1", TRANSFORMERS_VERBOSITY="critical")
warnings.simplefilter("ignore")

import transformers
from sentencepiece import SentencePieceTrainer, SentencePieceProcessor
from tokenizers import AddedToken, Tokenizer, models, normalizers, pre_tokenizers
from transformers.models.auto import tokenization_auto as auto

V5 = transformers.__version__.startswith("5")
FAST = transformers.PreTrainedTokenizerFast
ROLES = ["bos", "eos", "unk", "sep", "pad", "cls", "mask"]
TEXT_SETTINGS = ["add_prefix_space", "do_lower_case", "keep_accents", "legacy", "strip_accents", "tokenize_chinese_chars"]
WORDS = ["a", "b", "c", "d", "ab", "e", "[CLS]", "[SEP]"]  # ALBERT needs the last two
VOCAB = {word: index for index, word in enumerate(WORDS)}
MODELS = {
    "BPE": lambda: models.BPE(VOCAB, [("a", "b")], end_of_word_suffix=""),
    "WordPiece": lambda: models.WordPiece(VOCAB, unk_token="e"),
    "Unigram": lambda: models.Unigram([(word, -1.0) for word in WORDS], 0),
}
# What tiny folders do not show, as the source of these classes has it. ClassFacts says what each means.
FROM_SOURCE = (
    {
        "CLIPTokenizer": {"splitsAsSaved": True},
        "LlamaTokenizer": {"prefixesSpace": True, "prefixesFirstOnly": True},
    }
    if V5
    else {
        "BartTokenizer": {"skipsOuterMerges": True},
        "GemmaTokenizer": {"firstPieces": ["pad", "eos", "bos"]},
        "GPT2Tokenizer": {"skipsOuterMerges": True},
        "LlamaTokenizer": {"prefixesSpace": True, "convertsOnPrefixSpace": True},
        "RobertaTokenizer": {"skipsOuterMerges": True},
        "T5Tokenizer": {"convertsOnPrefixSpace": True},
    }
)


def load(cls, files, **config):
    with tempfile.TemporaryDirectory() as folder:
        for name, content in {**files, "tokenizer_config.json": json.dumps(config)}.items():
            with open(os.path.join(folder, name), "wb") as file:
                file.write(content if isinstance(content, bytes) else content.encode())
        try:
            return cls.from_pretrained(folder) or None
        except BaseException:
            return None


def serialized(model, padded=False):
    tokenizer = Tokenizer(MODELS[model]())
    # BERT's and CLIP's classes expect these two steps.
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.add_tokens([AddedToken("<one>", rstrip=True, special=True), "<two>"])
    if padded:
        tokenizer.enable_padding(pad_token="<two>", pad_id=len(WORDS) + 1)
    return {"tokenizer.json": tokenizer.to_str()}


def train_sentencepiece(model_type):
    with tempfile.TemporaryDirectory() as folder:
        lines = iter(["the quick brown fox jumps over the lazy dog", "pack my box with five dozen jugs"] * 9)
        SentencePieceTrainer.train(
            sentence_iterator=lines,
            model_prefix=f"{folder}/m",
            vocab_size=34,
            model_type=model_type,
            control_symbols=["[CLS]", "[SEP]"],
            minloglevel=2,
        )
        processor = SentencePieceProcessor(model_file=f"{folder}/m.model")
        with open(f"{folder}/m.model", "rb") as file:
            return file.read(), {processor.id_to_piece(index): index for index in range(3, len(processor))}


SENTENCEPIECES = [train_sentencepiece("unigram"), train_sentencepiece("bpe")]


def keeps(tokenizer, ids):
    return tokenizer is not None and ids.items() <= tokenizer.get_vocab().items()


def default_roles(tokenizer):
    return {role: str(token) for role in ROLES if (token := getattr(tokenizer, f"{role}_token", None))}


def own_tokens(tokenizer, ids):
    """The tokens that the class appends besides its roles; None if it appends only those, in the usual order."""
    expected = dict(ids)
    for token in default_roles(tokenizer).values():
        expected.setdefault(token, len(expected))
    vocab = tokenizer.get_vocab()
    return None if vocab == expected else sorted(token for token in vocab.keys() - expected.keys() if "<extra_id_" not in token)


def text_settings(cls):
    """The settings of the class that change how text is encoded, with their defaults."""
    parameters = inspect.signature(cls.__init__).parameters
    return {name: parameters[name].default for name in TEXT_SETTINGS if name in parameters}


def base_files(cls):
    """The vocabulary files that the class reads without tokenizer.json, where their IDs load as they stand."""
    plain = [
        {"vocab.json": json.dumps(VOCAB), "merges.txt": "#version: 0.2\na b\n"},
        {"vocab.txt": "".join(f"{word}\n" for word in WORDS)},
    ]
    for files in plain:
        tokenizer = load(cls, files)
        if keeps(tokenizer, VOCAB) and tokenizer.backend_tokenizer.get_vocab_size(False) == len(VOCAB):
            return {"reads": next(iter(files))}
    name = cls.vocab_files_names.get("vocab_file", "")
    for content, ids in SENTENCEPIECES if name.endswith(".model") else []:
        tokenizer = load(cls, {name: content})
        if keeps(tokenizer, ids):
            size = tokenizer.backend_tokenizer.get_vocab_size(False)
            if size == len(ids) + 3:
                return {"reads": name}
            if tokenizer.get_vocab().get("<extra_id_0>") == size - 1:
                return {"reads": name, "sentinels": size - len(ids) - 3}
    return {}


def splitting(step):
    """The same signature as server/src/formats/pipeline-steps.ts gives."""
    if not step:
        return []
    if step["type"] == "Sequence":
        return [part for inner in step["pretokenizers"] for part in splitting(inner)]
    if step["type"] == "Split":
        return list(step["pattern"].values())
    if step["type"] == "ByteLevel":
        return ["ByteLevel", "GPT-2 words"] if step.get("use_regex", True) else ["ByteLevel"]
    return [step["type"]]


def wraps(tokenizer):
    try:
        return tokenizer.backend_tokenizer.encode("").tokens
    except BaseException:
        return []


def describe(cls):
    if not (inspect.isclass(cls) and issubclass(cls, FAST)):
        return {"kind": "unmodelled"}
    rebuilds = V5 and cls is not FAST and "__init__" in cls.__dict__
    declared = {**VOCAB, "<one>": len(WORDS), "<two>": len(WORDS) + 1}
    loaded = {model: load(cls, serialized(model)) for model in MODELS}
    fitting = [model for model, tokenizer in loaded.items() if keeps(tokenizer, declared)]
    if not fitting:
        return {"kind": "unmodelled"}
    tokenizer, files = loaded[fitting[0]], serialized(fitting[0])
    facts = {"kind": "rebuilds" if rebuilds else "keeps", "roles": default_roles(tokenizer), **base_files(cls)}
    if rebuilds:
        pipeline = json.loads(tokenizer.backend_tokenizer.to_str())
        facts["model"] = pipeline["model"]["type"]
        facts["splitting"] = splitting(pipeline["pre_tokenizer"])
        facts["byteFallback"] = bool(pipeline["model"].get("byte_fallback"))
    facts["ownTokens"] = own_tokens(tokenizer, declared)
    facts["addsOwn"] = facts["ownTokens"] is not None
    facts["textSettings"] = text_settings(cls)
    facts["padsAsSaved"] = getattr(load(cls, serialized(fitting[0], padded=True)), "pad_token", None) == "<two>"
    with_role = load(cls, files, eos_token="<one>")
    facts["resetsFlags"] = bool(with_role) and not with_role.added_tokens_decoder[len(WORDS)].rstrip
    on, off = (wraps(load(cls, files, bos_token="<one>", add_bos_token=value)) for value in (True, False))
    if off:
        facts["wraps"] = "own"
    elif on:
        facts["wraps"] = "bos" if wraps(tokenizer) else "settings"
    return {key: value for key, value in facts.items() if value or key == "roles"}


def find_class(name):
    try:
        return (not V5 and auto.tokenizer_class_from_name(name + "Fast")) or auto.tokenizer_class_from_name(name)
    except Exception:
        return None


def checks_ids(model_type):
    try:
        transformers.AutoConfig.for_model(model_type, eos_token_id="2")
    except Exception as error:
        return "eos_token_id" in str(error)
    return False


def type_class(entry):
    name = entry if V5 else entry[1] or entry[0]
    return name and name.removesuffix("Fast")


by_type = {key: name for key, entry in sorted(auto.TOKENIZER_MAPPING_NAMES.items()) if (name := type_class(entry))}
exported = {name.removesuffix("Fast") for name in dir(transformers) if name.removesuffix("Fast").endswith("Tokenizer")}
# Version 5 answers to old names that it does not list, so these come as arguments.
names = sorted({*exported, *by_type.values(), *sys.argv[2:]} - {"AutoTokenizer"})
classes = {name: describe(cls) for name in names if (cls := find_class(name))}
classes["PreTrainedTokenizer"] = describe(FAST)
for name, facts in FROM_SOURCE.items():
    classes[name].update(facts)
result = {
    "version": transformers.__version__,
    "genericClasses": ["MistralCommonBackend", "PreTrainedTokenizer", "PythonBackend", "TokenizersBackend"],
    "methods": sorted(name for name in dir(FAST) if not name.startswith("_") and callable(getattr(FAST, name, None))),
    "typesThatOverrule": sorted(getattr(auto, "MODELS_WITH_INCORRECT_HUB_TOKENIZER_CLASS", [])),
    "typesThatCheckIds": sorted(filter(checks_ids, transformers.CONFIG_MAPPING.keys())),
    "byModelType": by_type,
    "classes": classes,
}
with open(sys.argv[1], "w", encoding="utf-8") as file:
    json.dump(result, file)
