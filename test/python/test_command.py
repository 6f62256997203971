import pickle
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import tokenizer_lens


@pytest.fixture
def faulty(folder, tmp_path):
    copy = Path(shutil.copytree(folder, tmp_path / "model"))
    file = copy / "chat_template.jinja"
    file.write_text(file.read_text().replace("<|im_start|>", "<|im_strat|>"))
    return copy


@pytest.mark.parametrize("command", [["tokenizer-lens"], [sys.executable, "-m", "tokenizer_lens"]])
def test_the_command_runs_without_node(command, folder, faulty):
    def run(*arguments):
        return subprocess.run([*command, *arguments], capture_output=True, text=True)

    assert shutil.which("node") is None
    assert [run("check", one).returncode for one in (folder, faulty, "nowhere")] == [0, 1, 2]
    assert "264" in run("encode", folder, "<|im_end|>").stdout
    assert "pad" in run("explain", "pad-is-eos").stdout


def test_ctrl_c_ends_the_command_without_a_traceback(folder):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(["tokenizer-lens", "encode", folder, "--jsonl", "-", "--format", "json"], **pipes) as running:
        running.stdin.write(b'{"text": "a"}\n' * 5000)
        running.stdin.flush()
        running.stdout.readline()
        running.send_signal(signal.SIGINT)
        _, complaints = running.communicate()
    assert running.returncode in (-signal.SIGINT, 130)
    assert complaints == b""


def test_importing_it_imports_no_framework():
    code = "import sys, tokenizer_lens; print({'torch', 'transformers', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_a_folder_is_reported_like_the_command(folder, faulty, capsys):
    tokenizer_lens.check(folder).raise_on_warning()
    assert "No findings" in capsys.readouterr().out
    report = tokenizer_lens.check(faulty)
    printed = subprocess.run(["tokenizer-lens", "check", faulty], capture_output=True, text=True).stdout
    assert capsys.readouterr().out.splitlines()[0] == printed.splitlines()[0]
    with pytest.raises(tokenizer_lens.FindingsError, match="im_strat") as raised:
        report.raise_on_warning()
    assert pickle.loads(pickle.dumps(raised.value)).findings == raised.value.findings


def test_a_wrong_argument_is_an_exception(tmp_path):
    with pytest.raises(TypeError, match="not int"):
        tokenizer_lens.check(3)
    with pytest.raises(tokenizer_lens.CommandError, match="no tokenizer files"):
        tokenizer_lens.check(tmp_path)
    with pytest.raises(ValueError, match="from 1"):
        tokenizer_lens.show(None, row=0)
