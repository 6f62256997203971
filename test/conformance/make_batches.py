"""Saves what transformers' own Trainer and collators make of a few chats, and Parquet in every codec of pyarrow."""

import json
import pathlib
import sys

import datasets
import pyarrow.parquet
import transformers

folder, output = sys.argv[1:]
CHATS = [
    ("Where is the user?", "Over there, by the tree."),
    ("And the others?", "Here."),
    ("Why?", "The sun is out."),
] * 2


def example(tokenizer, question, reply, end="<|im_end|>"):
    prompt = tokenizer.apply_chat_template([{"role": "user", "content": question}], add_generation_prompt=True)[
        "input_ids"
    ]
    answer = tokenizer(reply + end)["input_ids"]
    return {"input_ids": prompt + answer, "labels": [-100] * len(prompt) + answer}


def save(name, collator, *, labels=True, end="<|im_end|>", **settings):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **settings)
    rows = datasets.Dataset.from_list([example(tokenizer, *chat, end) for chat in CHATS])
    config = transformers.LlamaConfig(vocab_size=280, hidden_size=8, num_attention_heads=1, num_hidden_layers=1)
    trainer = transformers.Trainer(
        transformers.LlamaForCausalLM(config),
        transformers.TrainingArguments(f"{output}/run", per_device_train_batch_size=3, use_cpu=True),
        data_collator=collator(tokenizer),
        train_dataset=rows if labels else rows.remove_columns("labels"),
    )
    made = [
        dict(zip(batch, row, strict=True))
        for batch in trainer.get_train_dataloader()
        for row in zip(*(column.tolist() for column in batch.values()), strict=True)
    ]
    saved = datasets.Dataset.from_list(made)
    datasets.DatasetDict(train=saved).save_to_disk(f"{output}/{name}", num_shards={"train": 2})
    return saved


def whole(tokenizer):
    return transformers.DataCollatorForLanguageModeling(tokenizer, mlm=False)


padded = save("padded", transformers.DataCollatorForSeq2Seq)
save("left", transformers.DataCollatorForSeq2Seq, padding_side="left", pad_token="<|im_end|>")
save("flat", lambda _: transformers.DataCollatorWithFlattening())
save("whole", whole, labels=False)
save("pad-is-eos", whole, labels=False, pad_token="<|im_end|>")
save("no-eos", transformers.DataCollatorForSeq2Seq, end="")
save("pad-label", lambda tokenizer: transformers.DataCollatorForSeq2Seq(tokenizer, label_pad_token_id=265))
named = [{"role": "user", "content": "Hi", "name": "Al"}, {"role": "assistant", "content": "Ho"}]
pathlib.Path(output, "named.jsonl").write_text(json.dumps({"messages": named}))
datasets.Dataset.from_json(f"{output}/named.jsonl", cache_dir=f"{output}/cache").save_to_disk(f"{output}/named")
for codec in ["none", "snappy", "gzip", "brotli", "lz4", "zstd"]:
    pyarrow.parquet.write_table(padded.data.table, f"{output}/{codec}.parquet", compression=codec)
json.dump({"trained": sum(label != -100 for labels in padded["labels"] for label in labels)}, sys.stdout)
