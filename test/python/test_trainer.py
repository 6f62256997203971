import copy
import random
import sys
from types import SimpleNamespace

import datasets
import numpy
import peft
import pytest
import tokenizer_lens
import torch
import transformers

PAIRS = [(f"Where is user {number}?", f"Over there, by tree {number}. <b>$x$</b>\x1b") for number in range(12)]
SETTINGS = {"per_device_train_batch_size": 4, "use_cpu": True, "bf16": False, "max_steps": 2, "save_strategy": "no"}


def turns(role, text):
    return [{"role": role, "content": text}]


@pytest.fixture
def tokenizer(folder):
    return transformers.AutoTokenizer.from_pretrained(folder)


@pytest.fixture
def trl():
    return pytest.importorskip("trl", "1.0")


def model():
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1, "num_hidden_layers": 1}
    return transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=280, **sizes))


def rows(tokenizer):
    for question, reply in PAIRS:
        prompt = tokenizer.apply_chat_template(turns("user", question), add_generation_prompt=True)["input_ids"]
        answer = tokenizer(reply + "<|im_end|>")["input_ids"]
        yield {"input_ids": prompt + answer, "labels": [-100] * len(prompt) + answer}


@pytest.fixture
def plain(tokenizer, tmp_path):
    def make(**changes):
        parts = {
            "model": model(),
            "args": transformers.TrainingArguments(tmp_path, **SETTINGS),
            "processing_class": tokenizer,
            "data_collator": transformers.DataCollatorForSeq2Seq(tokenizer),
            "train_dataset": datasets.Dataset.from_list(list(rows(tokenizer))),
        }
        return transformers.Trainer(**parts | changes)

    return make


def serious(report):
    return [finding.rule for finding in report.findings if finding.severity != "info"]


def test_a_sound_trainer_gets_no_warning_and_says_how_many_rows(plain, capsys):
    report = tokenizer_lens.check(plain(), rows=5)
    assert (serious(report), report.rows) == ([], 8)
    assert "the first 8 rows" in capsys.readouterr().out


def test_a_collator_that_masks_eos_is_one_finding(plain, tokenizer):
    tokenizer.pad_token = tokenizer.eos_token
    assert [finding.rule for finding in tokenizer_lens.check(tokenizer).findings] == ["pad-is-eos"]
    assert tokenizer_lens.check(plain()).findings == []
    collator = transformers.DataCollatorForLanguageModeling(tokenizer, mlm=False)
    dataset = datasets.Dataset.from_list(list(rows(tokenizer))).remove_columns("labels")
    assert serious(tokenizer_lens.check(plain(data_collator=collator, train_dataset=dataset))) == ["stop-not-trained"]


def test_the_template_and_the_stop_ids_are_those_in_memory(plain, tokenizer):
    trainer = plain()
    tokenizer.eos_token = "<|endoftext|>"
    assert "missing-stop-token" in serious(tokenizer_lens.check(trainer))
    trainer.model.generation_config.eos_token_id = [264]
    assert serious(tokenizer_lens.check(trainer)) == []
    tokenizer.chat_template = tokenizer.chat_template.replace("<|im_start|>", "<|im_strat|>")
    assert "template-token" in serious(tokenizer_lens.check(trainer))


def test_it_changes_nothing(plain):
    def trained(look):
        transformers.set_seed(1)
        trainer = plain()
        before = copy.deepcopy([trainer.model.config, trainer.model.generation_config, trainer.args.to_dict()])
        look(trainer)
        assert before == [trainer.model.config, trainer.model.generation_config, trainer.args.to_dict()]
        chance = random.random(), numpy.random.rand(), torch.rand(1).item()
        return chance, len(trainer.accelerator._dataloaders), trainer.train().training_loss

    assert trained(tokenizer_lens.check) == trained(lambda _: None)


def test_a_stream_is_not_used_up(plain, tokenizer):
    class Once(torch.utils.data.IterableDataset):
        left = rows(tokenizer)

        def __iter__(self):
            return self.left

    report = tokenizer_lens.check(plain(train_dataset=Once()))
    assert (report.rows, len(list(Once.left))) == (0, 12)
    assert "Not checked: the trainer's batches" in str(report)
    stream = datasets.Dataset.from_list(list(rows(tokenizer))).to_iterable_dataset()
    assert tokenizer_lens.check(plain(train_dataset=stream), restarts=True).rows == 12


def test_batches_without_labels_do_not_pass_as_trained(plain, tokenizer):
    dataset = datasets.Dataset.from_list(list(rows(tokenizer))).remove_columns("labels")
    assert "hold no labels" in str(tokenizer_lens.check(plain(train_dataset=dataset)))


def test_a_trainer_without_rows_is_told_where_to_look(plain):
    with pytest.raises(ValueError, match="check-data"):
        tokenizer_lens.check(plain(train_dataset=[]))


def test_only_the_main_process_speaks(plain, capsys):
    trainer = plain()
    trainer.is_world_process_zero = lambda: False
    assert (tokenizer_lens.check(trainer).rows, tokenizer_lens.show(trainer)) == (0, None)
    assert capsys.readouterr().out == ""


def test_a_peft_model_and_a_processor(plain, tokenizer):
    adapted = peft.get_peft_model(model(), peft.LoraConfig(target_modules="all-linear", task_type="CAUSAL_LM"))
    images = transformers.CLIPImageProcessor()
    processor = transformers.LlavaProcessor(
        images, tokenizer, chat_template=tokenizer.chat_template, image_token="<|note|>"
    )
    report = tokenizer_lens.check(plain(model=adapted, processing_class=processor))
    assert (serious(report), report.rows) == ([], 12)


def test_a_trainer_without_a_tokenizer_is_refused_or_given_one(plain, tokenizer):
    padding = transformers.DataCollatorForSeq2Seq(tokenizer)
    trainer = plain(processing_class=None, data_collator=lambda batch: padding(batch))
    with pytest.raises(ValueError, match="tokenizer="):
        tokenizer_lens.check(trainer)
    assert tokenizer_lens.check(trainer, tokenizer=tokenizer).rows == 12


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [({}, []), ({"assistant_only_loss": True}, []), ({"packing": True}, []), ({"max_length": 50}, ["reply-cut"])],
)
def test_trl(settings, wanted, trl, tokenizer, tmp_path):
    chats = datasets.Dataset.from_list([{"messages": turns("user", q) + turns("assistant", a)} for q, a in PAIRS])
    config = trl.SFTConfig(tmp_path, **SETTINGS, **settings)
    assert serious(tokenizer_lens.check(trl.SFTTrainer(model(), config, None, chats, None, tokenizer))) == wanted


@pytest.mark.parametrize(("rejected", "wanted"), [("No.", []), (PAIRS[3][1], ["same-pair"])])
def test_trl_with_pairs(rejected, wanted, trl, tokenizer, tmp_path):
    pairs = [
        {"prompt": turns("user", q), "chosen": turns("assistant", a), "rejected": turns("assistant", rejected)}
        for q, a in PAIRS
    ]
    dataset = datasets.Dataset.from_list(pairs)
    config = trl.DPOConfig(tmp_path, **SETTINGS)
    report = tokenizer_lens.check(
        trl.DPOTrainer(model(), model(), args=config, train_dataset=dataset, processing_class=tokenizer)
    )
    assert (serious(report), report.rows) == (wanted, 12)


def test_show_marks_the_trained_tokens_and_keeps_text_as_text(plain, capsys):
    row = tokenizer_lens.show(plain(), row=12)
    trained = "".join(token.text for token in row.tokens if token.fate == "trained")
    assert trained in [reply + "<|im_end|>" for _, reply in PAIRS]
    printed = capsys.readouterr().out
    assert "trained | Over there" in printed
    assert "\x1b" not in printed + row._repr_html_()
    assert "<|" not in row._repr_html_()
    with pytest.raises(tokenizer_lens.CommandError, match="no row 13"):
        tokenizer_lens.show(plain(), row=13)


def test_a_notebook_draws_a_report_once(folder, monkeypatch):
    drawn = []
    shell = SimpleNamespace(kernel=object(), execution_count=1)
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    monkeypatch.setitem(sys.modules, "IPython.display", SimpleNamespace(display=lambda data, raw: drawn.append(data)))
    report = tokenizer_lens.check(folder)
    report._ipython_display_()
    assert len(drawn) == 1
    shell.execution_count = 2
    report._ipython_display_()
    assert ["No findings" in one["text/html"] for one in drawn] == [True, True]
