"""Reads jobs as JSON from standard input, and writes what the installed transformers does with each to a file."""

import json
import os
import sys
import warnings

os.environ.update(HF_HUB_OFFLINE="1", TRANSFORMERS_VERBOSITY="critical", TOKENIZERS_PARALLELISM="false")
warnings.simplefilter("ignore")

from transformers import AutoConfig, AutoTokenizer, GenerationConfig
from transformers.utils.chat_template_utils import _compile_jinja_template, render_jinja_template

FLAGS = ["single_word", "lstrip", "rstrip", "normalized", "special"]
CHAT = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Hello"}]
TOOL_CHAT = [CHAT[0], {**CHAT[1], "tool_calls": [{"type": "function", "function": {"name": "f", "arguments": {}}}]}]


def attempt(action):
    try:
        return action()
    except BaseException as error:  # A panic in Rust is no Exception.
        return {"raises": f"{type(error).__name__}: {error}"[:200]}


def load(folder, text):
    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    added = tokenizer.added_tokens_decoder.values()
    return {
        "class": type(tokenizer).__name__,
        "ids": tokenizer.get_vocab(),
        "flags": {token.content: {flag: getattr(token, flag) for flag in FLAGS} for token in added},
        "roles": {key: value for key, value in tokenizer.special_tokens_map.items() if isinstance(value, str)},
        "merges": len(json.loads(tokenizer.backend_tokenizer.to_str())["model"].get("merges", [])),
        "wrapping": attempt(lambda: tokenizer.backend_tokenizer.encode("").tokens),
        "encoded": attempt(lambda: tokenizer(text)["input_ids"]),
        "decoded": attempt(lambda: tokenizer.decode(tokenizer(text, add_special_tokens=False)["input_ids"])),
        "lookedUp": attempt(lambda: [tokenizer.convert_tokens_to_ids("no such token")]),
        "toolChat": attempt(lambda: tokenizer.apply_chat_template(TOOL_CHAT, tokenize=False)),
        "chat": attempt(lambda: tokenizer.apply_chat_template(CHAT, tokenize=False)),
    }


def use(folder):
    """What any script does first with a model's folder."""
    tokenizer = AutoTokenizer.from_pretrained(folder)
    tokenizer.decode(tokenizer("Hello world", truncation=True)["input_ids"])
    if tokenizer.chat_template is not None:
        tokenizer.apply_chat_template(CHAT)
    AutoConfig.from_pretrained(folder)
    GenerationConfig.from_pretrained(folder)
    return {}


def render(template, chat):
    texts, spans = render_jinja_template(
        [chat["messages"]],
        tools=chat["tools"],
        chat_template=template,
        add_generation_prompt=chat["add_generation_prompt"],
        return_assistant_tokens_mask=True,
        **chat["chat_template_kwargs"],
    )
    return {"text": texts[0], "trained": spans[0]}


def mask(folder, messages):
    tokenizer = AutoTokenizer.from_pretrained(folder)
    encoded = tokenizer.apply_chat_template(messages, return_dict=True, return_assistant_tokens_mask=True)
    return {"ids": encoded["input_ids"], "mask": encoded["assistant_masks"]}


def encode(folder, texts):
    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    return {"encoded": [attempt(lambda text=text: tokenizer(text)["input_ids"]) for text in texts]}


def trained(folder, rows, length):
    """The steps that TRL's SFTTrainer takes with each shape, when only replies are trained."""
    tokenizer = AutoTokenizer.from_pretrained(folder)

    def chat(messages, **options):
        return tokenizer.apply_chat_template(messages, return_dict=True, **options)

    def example(row):
        if "messages" in row:
            encoded = chat(row["messages"], return_assistant_tokens_mask=True)
            return encoded["input_ids"], encoded["assistant_masks"]
        if "text" in row:
            prompt, ids = [], tokenizer(row["text"] + tokenizer.eos_token)["input_ids"]
        elif isinstance(row["prompt"], str):
            whole = row["prompt"] + row["completion"] + tokenizer.eos_token
            prompt, ids = tokenizer([row["prompt"], whole])["input_ids"]
        else:
            prompt = chat(row["prompt"], add_generation_prompt=True)["input_ids"]
            ids = chat(row["prompt"] + row["completion"])["input_ids"]
        return ids, [int(index >= len(prompt)) for index in range(len(ids))]

    return [{"ids": ids[:length], "mask": mask[:length]} for ids, mask in map(example, rows)]


def prompted(folder, messages):
    return {
        "ids": AutoTokenizer.from_pretrained(folder).apply_chat_template(messages, add_generation_prompt=True)[
            "input_ids"
        ]
    }


def judge(job):
    if "prompted" in job:
        return prompted(job["prompted"], job["messages"])
    if "rows" in job:
        return trained(job["folder"], job["rows"], job["length"])
    if "used" in job:
        return attempt(lambda: use(job["used"]))
    if "texts" in job:
        return attempt(lambda: encode(job["folder"], job["texts"]))
    if "conversation" in job:
        return attempt(lambda: render(job["template"], json.loads(job["conversation"])))
    if "messages" in job:
        return mask(job["folder"], job["messages"])
    if "template" in job:
        return attempt(lambda: _compile_jinja_template(job["template"]) and {})
    return attempt(lambda: load(job["folder"], job.get("text", "a")))


with open(sys.argv[1], "w", encoding="utf-8") as output:
    json.dump([judge(job) for job in json.load(sys.stdin)], output)
