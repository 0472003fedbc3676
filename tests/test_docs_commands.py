"""Runs every `farkle` command in the manual, in a block or in a sentence.

A block that starts with `# NAME.py` or `# NAME.toml` is a file. A command must print every figure
in the comment beside it.
"""

import re
import shlex
import sys
from contextlib import ExitStack
from functools import cached_property, partial
from pathlib import Path

import click
import pytest

import cli
from tests.in_process import run
from tests.net.players import Player
from tests.net.serve.rig import Server
from tests.test_docs import PAGES, blocks, pages_with

ONLY_PARSED = {
    "farkle play --create --upnp": "It would ask the real router. tests/netlab has a sealed one",
    "farkle play --join": "It would list the tables of other tests",
    "--scheduler tcp://10.0.0.5:8786": "It needs a cluster at that address",
}
ONLY_NAMED = {"farkle advise": "It needs dice", "farkle loadout": "It needs a bag"}
# These go into hashes and signatures.
NO_COMMAND = re.compile(r"farkle (room|lobby|guest of |daily [\w-]+ \w+ \w+)$")
STAND_INS = {"COMMAND": "play", "FILE": "ours.jsonl", "NAME": "box"}
STAND_INS |= {"INVENTORY": "odd x3, even x3", "TARGET": "2000", "BOT": "rookie"}
LOOPBACK = ("--address", "127.0.0.1")


def in_blocks(page):
    lines = "".join(blocks(page, "sh|text")).replace("\\\n", "").splitlines()
    return [line for line in lines if line.startswith("farkle ")]


def in_sentences(page):
    prose = re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))
    spans = (span.replace("\n", " ") for span in re.findall(r"`([^`]+)`", prose))
    return [span for span in spans if re.match("farkle( |$)", span) and not NO_COMMAND.match(span)]


SENTENCES = sorted({line for page in PAGES for line in in_sentences(page)})
EVERY_LINE = sorted({*SENTENCES, *(line for page in PAGES for line in in_blocks(page))})


def command_of(line):
    """Without the comment or the column of words beside it."""
    return re.split(r" # | {3}", line)[0].strip()


def words_of(line):
    words = shlex.split(command_of(line))[1:]
    return [STAND_INS.get(word.strip("[]"), word) for word in words]


def figures(text):
    return set(re.findall(r"\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", text)))


def stated(line):
    if re.search(" serve|--create", line):  # its figures are ports, and the tests take any free one
        return set()
    return figures(line.partition(" # ")[2]) - figures(command_of(line))


class Reader:
    """Someone with a finished game and a saved one, and friends with a table and a server."""

    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        run("config", "name", "Ann")
        run("config", "pace", 0)
        run("play", "--seed=1", typed="auto\n")
        run("score", "--player=Anne", "--player=Bob", "--save=ours.jsonl", typed="450\n")

    def started(self, process):
        self.stack.callback(process.stop)
        return process

    @cached_property
    def host(self):
        return self.started(Player("Cy", self.folder / "host")).host()

    @cached_property
    def server(self):
        return self.started(Server(self.folder / "server")).start()

    @cached_property
    def link(self):
        said = run("play", "--player=Di", "--create", f"--server={self.server.owner}").stdout
        return re.search(r"Link: (\S+)", said)[1]

    def real(self, word):
        """In place of the manual's made-up codes, links and progress."""
        match word:
            case "--join=MGTH" | "--join=CODE":  # a room code would be tried at other tests' tables
                return f"--join={self.host.lobby_id}"
            case "--join=LINK":
                return f"--join={self.link}"
            case "--join=BCDF":
                return f"--join={self.link.partition('#')[2][:4]}"
            case "miller":  # the only rival of the ladder who is unlocked
                return "sellsword"
            case "--server=URL":
                return f"--server={self.server.url}"
            case "--server=LINK" | "LINK":
                return word.replace("LINK", str(self.server.owner))
        return word

    def types(self, line):
        """What the command prints, once the end of input has made it quit."""
        words = [self.real(word) for word in words_of(line)]
        if words[:1] == ["serve"]:
            return self.serves(words)
        if "--games" in words and not stated(line):
            words[words.index("--games") + 1] = "20"
        if "--anew" in words:
            run("play", "--create", "--seats=2", "--bot=rookie", "--port=0", *LOOPBACK)
        if not re.search("--server|LINK", line):
            words += LOOPBACK * bool(re.search("--create|--join|--web|--anew", line))
            words += ["--port=0"] * (
                words[:1] == ["play"] and bool({"--create", "--web"} & {*words})
            )
            words += ["--web-port=0"] * ("--web" in words)
        return run(*words).stdout

    def serves(self, words):
        owner = self.started(Player("owner", self.folder / "owner"))
        owner.run(*words, *LOOPBACK, "--port=0", "--data", self.folder / "data")
        owner.expect(r"Owner link: \S+")
        owner.stop()
        return owner.output


@pytest.fixture
def reader(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])  # a user's bot adds its folder
    with ExitStack() as stack:
        for block in (block for page in PAGES for block in blocks(page, "python|toml")):
            if name := re.match(r"# ([\w-]+\.(py|toml))\b", block):
                (tmp_path / name[1]).write_text(block, "utf-8")
                stack.callback(partial(sys.modules.pop, Path(name[1]).stem, None))
        yield Reader(tmp_path, stack)


def can_run(line):
    return not command_of(line).endswith(tuple(ONLY_PARSED)) and line not in ONLY_NAMED


@pages_with(in_blocks)
@pytest.mark.slow
def test_the_commands_in_a_pages_blocks_run_in_order(page, reader):
    for line in filter(can_run, in_blocks(page)):
        printed = reader.types(line)
        assert printed, line
        assert stated(line) <= figures(printed), line


@pytest.mark.parametrize("line", list(filter(can_run, SENTENCES)))
@pytest.mark.slow
def test_a_command_in_a_sentence_runs(line, reader):
    assert reader.types(line)


def test_every_command_and_flag_in_the_manual_exists():
    top = click.Context(cli.farkle)
    for name, *words in filter(None, map(words_of, EVERY_LINE)):
        command = cli.farkle.get_command(top, name)
        assert command, name
        command.make_parser(click.Context(command, top)).parse_args(words)


def test_each_excuse_is_still_needed():
    for excused in (*ONLY_PARSED, *ONLY_NAMED):
        assert any(command_of(line).endswith(excused) for line in EVERY_LINE), excused


def test_some_examples_state_figures():
    assert len(set().union(*map(stated, EVERY_LINE))) >= 10
