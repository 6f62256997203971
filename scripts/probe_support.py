"""What the probes of tokenizer classes share. Their first argument is the file to write, and the rest are class names."""

import io
import json
import os
import sys
import tempfile
import warnings

os.environ.update(HF_HUB_OFFLINE="1", TRANSFORMERS_VERBOSITY="critical")
warnings.simplefilter("ignore")

import transformers
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from transformers.models.auto import tokenization_auto as auto

V5 = transformers.__version__.startswith("5")
FAST = transformers.PreTrainedTokenizerFast
ROLES = ["bos", "eos", "unk", "sep", "pad", "cls", "mask"]
TEXT_SETTINGS = [
    "add_prefix_space",
    "do_lower_case",
    "keep_accents",
    "legacy",
    "strip_accents",
    "tokenize_chinese_chars",
]


def load(cls, files, **config):
    with tempfile.TemporaryDirectory() as folder:
        for name, content in {**files, "tokenizer_config.json": json.dumps(config)}.items():
            with open(os.path.join(folder, name), "wb") as file:
                file.write(content if isinstance(content, bytes) else content.encode())
        try:
            return cls.from_pretrained(folder) or None
        except BaseException:
            return None


def train_sentencepiece(model_type, controls):
    """A tiny model, and the IDs of its pieces past the first three."""
    model = io.BytesIO()
    controls = [piece for piece in controls if piece not in ["<s>", "</s>"]]
    SentencePieceTrainer.train(
        sentence_iterator=iter(["the quick brown fox jumps over the lazy dog", "pack my box with five dozen jugs"] * 9),
        model_writer=model,
        vocab_size=32 + len(controls),
        model_type=model_type,
        control_symbols=controls,
        minloglevel=2,
    )
    processor = SentencePieceProcessor(model_proto=model.getvalue())
    return model.getvalue(), {processor.id_to_piece(index): index for index in range(3, len(processor))}


def find_class(name):
    try:
        return (not V5 and auto.tokenizer_class_from_name(name + "Fast")) or auto.tokenizer_class_from_name(name)
    except Exception:
        return None


def type_class(entry):
    name = entry if V5 else entry[1] or entry[0]
    return name and name.removesuffix("Fast")


BY_TYPE = {key: name for key, entry in sorted(auto.TOKENIZER_MAPPING_NAMES.items()) if (name := type_class(entry))}


def class_names():
    exported = {
        name.removesuffix("Fast") for name in dir(transformers) if name.removesuffix("Fast").endswith("Tokenizer")
    }
    # Version 5 answers to old names that it does not list, so these come as arguments.
    return sorted({*exported, *BY_TYPE.values(), *sys.argv[2:]} - {"AutoTokenizer"})
