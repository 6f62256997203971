"""Writes, as JSON, what each tokenizer class of the installed transformers does with tiny folders."""

import inspect
import json
import re
import sys

from probe_support import (
    BY_TYPE,
    FAST,
    ROLES,
    TEXT_SETTINGS,
    V5,
    auto,
    class_names,
    find_class,
    load,
    train_sentencepiece,
    transformers,
)
from tokenizers import AddedToken, Tokenizer, models, normalizers, pre_tokenizers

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
        "AlbertTokenizer": {"demotesNumberCommas": True},
        "BartTokenizer": {"skipsOuterMerges": True},
        "CLIPTokenizer": {"mostMerges": 48894},
        "GemmaTokenizer": {"firstPieces": ["pad", "eos", "bos"]},
        "GPT2Tokenizer": {"skipsOuterMerges": True},
        "LlamaTokenizer": {"prefixesSpace": True, "convertsOnPrefixSpace": True},
        "RobertaTokenizer": {"skipsOuterMerges": True},
        "T5Tokenizer": {"convertsOnPrefixSpace": True},
        "XLNetTokenizer": {"demotesNumberCommas": True},
    }
)


def serialized(model, padded=False):
    tokenizer = Tokenizer(MODELS[model]())
    # BERT's and CLIP's classes expect these two steps.
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Whitespace()])
    tokenizer.add_tokens([AddedToken("<one>", rstrip=True, special=True), "<two>"])
    if padded:
        tokenizer.enable_padding(pad_token="<two>", pad_id=len(WORDS) + 1)
    return {"tokenizer.json": tokenizer.to_str()}


SENTENCEPIECES = [train_sentencepiece(kind, ["[CLS]", "[SEP]"]) for kind in ["unigram", "bpe"]]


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
    return (
        None
        if vocab == expected
        else sorted(token for token in vocab.keys() - expected.keys() if "<extra_id_" not in token)
    )


def names_in_code(cls):
    """The delimited tokens whose IDs the source of the class asks for."""
    return sorted(set(re.findall(r'convert_tokens_to_ids\("([<\[][^"]+)"\)', inspect.getsource(cls))))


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
    name = cls.vocab_files_names.get("vocab_file", "tokenizer.model")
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
    """The same signature as server/src/formats/pipeline/pre-tokenizers.ts gives."""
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
    facts["namesInCode"] = names_in_code(cls)
    facts["textSettings"] = text_settings(cls)
    facts["padsAsSaved"] = getattr(load(cls, serialized(fitting[0], padded=True)), "pad_token", None) == "<two>"
    with_role = load(cls, files, eos_token="<one>")
    facts["resetsFlags"] = bool(with_role) and not with_role.added_tokens_decoder[len(WORDS)].rstrip
    masked = load(cls, files, mask_token="<three>")
    facts["wrapsMask"] = not masked or any(
        token.lstrip or token.rstrip or token.normalized
        for token in masked.added_tokens_decoder.values()
        if token.content == "<three>"
    )
    on, off = (wraps(load(cls, files, bos_token="<one>", add_bos_token=value)) for value in (True, False))
    if off:
        facts["wraps"] = "own"
    elif on:
        facts["wraps"] = "bos" if wraps(tokenizer) else "settings"
    return {key: value for key, value in facts.items() if value or key == "roles"}


def checks_ids(model_type):
    try:
        transformers.AutoConfig.for_model(model_type, eos_token_id="2")
    except Exception as error:
        return "eos_token_id" in str(error)
    return False


def takes_id_lists(model_type):
    def takes(key):
        try:
            return bool(transformers.AutoConfig.for_model(model_type, **{key: [1]}))
        except Exception as error:
            return key not in str(error)

    return takes("pad_token_id") or takes("bos_token_id")


checking = sorted(filter(checks_ids, transformers.CONFIG_MAPPING.keys()))
classes = {name: describe(cls) for name in class_names() if (cls := find_class(name))}
classes["PreTrainedTokenizer"] = describe(FAST)
for name, facts in FROM_SOURCE.items():
    classes[name].update(facts)
result = {
    "version": transformers.__version__,
    "genericClasses": ["MistralCommonBackend", "PreTrainedTokenizer", "PythonBackend", "TokenizersBackend"],
    "methods": sorted(name for name in dir(FAST) if not name.startswith("_") and callable(getattr(FAST, name, None))),
    "typesThatOverrule": sorted(getattr(auto, "MODELS_WITH_INCORRECT_HUB_TOKENIZER_CLASS", [])),
    "typesThatCheckIds": checking,
    "typesThatTakeIdLists": list(filter(takes_id_lists, checking)),
    "byModelType": BY_TYPE,
    "classes": classes,
}
with open(sys.argv[1], "w", encoding="utf-8") as file:
    json.dump(result, file)
