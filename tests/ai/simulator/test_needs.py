"""What an install brings along for the simulator, on systems other than this one."""

from configparser import ConfigParser
from pathlib import Path

import pytest
from packaging.requirements import Requirement


def installed_with(**system):
    config = ConfigParser()
    config.read(Path(__file__).parents[3] / "setup.cfg", "utf-8")
    needs = map(Requirement, config["options"]["install_requires"].strip().splitlines())
    return {need.name for need in needs if not need.marker or need.marker.evaluate(system)}


@pytest.mark.parametrize(
    ("system", "machine", "has_wheels"),
    [
        *(("linux", "x86_64", True), ("linux", "aarch64", True), ("darwin", "arm64", True)),
        *(("win32", "AMD64", True), ("win32", "ARM64", False), ("darwin", "x86_64", False)),
    ],
)
def test_python_3_15_gets_numba_where_it_has_wheels(system, machine, has_wheels):
    names = installed_with(python_version="3.15", sys_platform=system, platform_machine=machine)
    assert ("numba" in names) == has_wheels
