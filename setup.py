"""Keeps an install from needing a compiler on systems that setup.cfg's markers can't tell apart.

To a marker, Alpine looks like any Linux, and a 32-bit Python like the 64-bit system under it.
"""

import platform
import sys
from configparser import ConfigParser

from setuptools import setup

config = ConfigParser()
config.read("setup.cfg", "utf-8")
needed = config["options"]["install_requires"].strip().splitlines()
narrow = sys.maxsize < 2**32
if narrow or (sys.platform == "linux" and platform.libc_ver()[0] != "glibc"):
    needed = [line for line in needed if not line.startswith(("numba", "miniupnpc"))]
if narrow and sys.platform == "win32":
    needed += ["cryptography<49"]
setup(install_requires=needed)
