"""Writes, as JSON, what each architecture of the installed transformers does with token IDs. It needs PyTorch."""

import ast
import inspect
import json
import os
import re
import sys
import warnings

os.environ.update(HF_HUB_OFFLINE="1", TRANSFORMERS_VERBOSITY="critical")
warnings.simplefilter("ignore")

import torch
import transformers
from transformers.models.auto import modeling_auto, processing_auto

VOCAB_SIZE, PAD_ID, POSITIONS = 77_777, 11, 333
HEADS = ["IMAGE_TEXT_TO_TEXT", "CAUSAL_LM", "SEQ_TO_SEQ_CAUSAL_LM", "SPEECH_SEQ_2_SEQ", "MASKED_LM"]
MARKER = re.compile(r"<[^\s<>{}]+>|\[[A-Z_]+\]")


def build(model_type, class_name):
    config = transformers.AutoConfig.for_model(model_type)
    text = getattr(config, "text_config", None) or config
    text.vocab_size, text.pad_token_id = VOCAB_SIZE, PAD_ID
    if hasattr(text, "max_position_embeddings"):
        text.max_position_embeddings = POSITIONS
    with torch.device("meta"):
        return getattr(transformers, class_name)(config)


def embedding_of(model):
    """A model with two towers, such as CLIP, does not say which is its input."""
    sized = [module for module in model.modules() if getattr(module, "num_embeddings", 0) == VOCAB_SIZE]
    return sized[0] if len(sized) == 1 else model.get_input_embeddings()


def output_of(model):
    output = model.get_output_embeddings()
    return next((name.split(".")[-1] for name, module in model.named_modules() if module is output), None)


def describe(model):
    embedding = embedding_of(model)
    extra = embedding.weight.shape[0] - VOCAB_SIZE
    if not 0 <= extra < 1000:
        return None
    tables = [
        module
        for module in model.modules()
        if type(module).__name__.endswith("Embedding") and hasattr(module, "num_embeddings")
    ]
    is_learnt = lambda table: table.weight.requires_grad and 0 <= table.num_embeddings - POSITIONS <= 2
    positions = next((table for table in tables if is_learnt(table) and "Sinusoidal" not in type(table).__name__), None)
    facts = {
        "embedding": sorted(
            {
                name.split(".")[-2]
                for name, weight in model.named_parameters(remove_duplicate=False)
                if weight is embedding.weight and "." in name and is_input(model, name)
            }
        ),
        "output": output_of(model),
        "extraRows": extra,
        "padsEmbedding": getattr(embedding, "padding_idx", None) == PAD_ID,
        "absolutePositions": positions is not None,
        # RoBERTa and its like number positions from past the pad ID.
        "positionsFollowPad": getattr(positions, "padding_idx", None) == PAD_ID,
    }
    return {key: value for key, value in facts.items() if value}


def is_input(model, name):
    return not isinstance(model.get_submodule(name.rpartition(".")[0]), torch.nn.Linear)


def architectures():
    names = dict(modeling_auto.MODEL_MAPPING_NAMES)
    for head in HEADS:
        names.update(getattr(modeling_auto, f"MODEL_FOR_{head}_MAPPING_NAMES"))
    for model_type, class_name in sorted(names.items()):
        try:
            facts = describe(build(model_type, class_name if isinstance(class_name, str) else class_name[0]))
        except Exception:
            continue
        if facts:
            yield model_type, facts


def markers_in(node, constants):
    for inner in ast.walk(node):
        value = constants.get(inner.id) if isinstance(inner, ast.Name) else getattr(inner, "value", None)
        if isinstance(value, str) and MARKER.fullmatch(value):
            yield value


def looked_up(cls):
    """The names that a processor has in its code, each with the settings that would take its place."""
    module = ast.parse(inspect.getsource(inspect.getmodule(cls)))
    assignments = [
        node for node in module.body if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant)
    ]
    constants = {getattr(node.targets[0], "id", ""): node.value.value for node in assignments}
    definition = next(node for node in module.body if getattr(node, "name", "") == cls.__name__)
    init = next((node for node in definition.body if getattr(node, "name", "") == "__init__"), None)
    if not init:
        return {}
    asked = set(re.findall(r"(?:has|get)attr\((?:self\.)?tokenizer, '(\w+_token)'", ast.unparse(init)))
    names = {}
    for parameter, default in zip(reversed(init.args.args), reversed(init.args.defaults)):
        for name in markers_in(default, constants):
            names[name] = {"parameter": parameter.arg, **({"role": parameter.arg} if parameter.arg in asked else {})}
    for node in (node for node in ast.walk(init) if isinstance(node, ast.Assign)):
        attribute = getattr(node.targets[0], "attr", getattr(node.targets[0], "id", ""))
        own = re.findall(r"tokenizer, '(\w+_token)'", ast.unparse(node))
        role = own[0] if own else attribute if attribute in asked else None
        for name in markers_in(node.value, constants):
            names.setdefault(name, {"attribute": attribute, **({"role": role} if role else {})})
    return names


def processors():
    for name in sorted(
        name
        for name in dir(transformers)
        if (name.endswith("Processor") and "Image" not in name and "Video" not in name)
        or name.endswith("VideoProcessor")
    ):
        try:
            cls = getattr(transformers, name)
            if issubclass(cls, transformers.ProcessorMixin):
                yield name, looked_up(cls)
        except Exception:
            continue


result = {
    "architectures": dict(architectures()),
    "processorByType": {key: name for key, name in sorted(processing_auto.PROCESSOR_MAPPING_NAMES.items()) if name},
    "processors": dict(processors()),
}
with open(sys.argv[1], "w", encoding="utf-8") as file:
    json.dump(result, file)
