"""Like judge.py, for what needs PyTorch, PEFT or sentencepiece."""

import json
import os
import sys
import warnings

os.environ.update(HF_HUB_OFFLINE="1", TRANSFORMERS_VERBOSITY="critical", TOKENIZERS_PARALLELISM="false")
warnings.simplefilter("ignore")

import peft
import sentencepiece
import torch
from transformers import AutoConfig, AutoModelForCausalLM, AutoModelForSeq2SeqLM, AutoProcessor


def load(folder):
    model = AutoModelForCausalLM.from_pretrained(folder)
    model.generate(torch.tensor([[1, 2]]), max_new_tokens=1)
    return {}


def load_adapter(folder):
    model = peft.PeftModel.from_pretrained(AutoModelForCausalLM.from_pretrained(f"{folder}/base"), folder)
    model(torch.tensor([[272]]))
    return {}


def class_for(config):
    return AutoModelForSeq2SeqLM if config.is_encoder_decoder else AutoModelForCausalLM


def save(folder, settings):
    """A tiny model whose markers' rows have no length."""
    config = AutoConfig.for_model(vocab_size=280, pad_token_id=265, eos_token_id=264, **settings)
    model = class_for(config).from_config(config)
    model.get_input_embeddings().weight.data[263:265] = 0
    model.save_pretrained(folder)
    return {}


def train(folder, lora, output):
    """Trains a step with the arguments that a message gave, and tells which markers are now both read and written otherwise."""
    torch.manual_seed(0)
    base = class_for(AutoConfig.from_pretrained(folder)).from_pretrained(folder)
    model = peft.get_peft_model(base, eval(f"peft.LoraConfig(target_modules='all-linear', {lora})"))
    ids = torch.tensor([[1, 263, 2, 264, 3]])
    embed = lambda: (
        base.get_encoder().embed_tokens if base.config.is_encoder_decoder else base.get_input_embeddings()
    )(ids)
    # After a layer norm, a row's gradient sums to zero, so a probe of ones would not see it.
    score = lambda: base.get_output_embeddings()(torch.arange(float(embed().shape[-1]))[None])[0, ids]
    before, scored = embed().detach().clone(), score().detach().clone()
    optimizer = torch.optim.SGD([weight for weight in model.parameters() if weight.requires_grad], lr=0.1)
    model(input_ids=ids, labels=ids).loss.backward()
    optimizer.step()
    model.save_pretrained(output)
    return {"moved": [id for id in ids[(embed() != before).any(-1) & (score() != scored)].tolist() if id > 9]}


def chat(folder):
    return {"text": AutoProcessor.from_pretrained(folder).apply_chat_template([{"role": "user", "content": "Hi"}])}


def pieces(file, text):
    model = sentencepiece.SentencePieceProcessor(model_file=file)
    return {
        "pieces": [model.id_to_piece(id) for id in range(len(model))],
        "eos": model.eos_id(),
        "ids": model.encode(text),
    }


def judge(action, **arguments):
    try:
        return globals()[action](**arguments)
    except Exception as error:
        return {"raises": f"{type(error).__name__}: {error}"[:300]}


with open(sys.argv[1], "w", encoding="utf-8") as output:
    json.dump([judge(**job) for job in json.load(sys.stdin)], output)
