"""Configures and builds the presets of CMakePresets.json."""

import os
from pathlib import Path

from tools import prerequisites
from tools.shell import CORES, PROJECT, output, run, step

FOLDERS = {"release": PROJECT / "build"} | {
    preset: PROJECT / "build" / preset for preset in ("sanitize", "fuzz", "windows", "portable")
}


def configure(preset: str, *settings: str) -> Path:
    prerequisites.install(prerequisites.BUILD)
    # A newer compiler's new warning should stop a merge, but not somebody's first build.
    strict = ["-DBEEHAUL_WERROR=ON"] if os.environ.get("CI") == "true" else []
    output("cmake", "--preset", preset, *strict, *settings)
    return FOLDERS[preset]


def build(preset: str, *settings: str, target: str = "all") -> Path:
    folder = configure(preset, *settings)
    with step(f"building {preset}"):
        run("cmake", "--build", folder, f"-j{CORES}", "--target", target)
    return folder
