"""The hardware and versions that a run's figures belong to."""

import json
import platform
import re
import subprocess
from importlib.metadata import distributions
from pathlib import Path

from race.settings import APART, BUILD

PACKAGES = (
    "scikit-learn scikit-learn-intelex liblinear-official liblinear-multicore glum mlpack cyanure snapml skglm adelie"
    " statsmodels polars"
)


def processor() -> str:
    found = re.search(r"cpu family\s*: (\d+).*?model name\s*: ([^\n]+)", Path("/proc/cpuinfo").read_text(), re.DOTALL)
    return f"{found[2]} (family {found[1]})" if found else platform.machine()


def compiler() -> str:
    program = json.loads((BUILD / "compile_commands.json").read_text())[0]["command"].split()[0]
    return subprocess.check_output([program, "--version"], text=True).splitlines()[0]


def peer_versions() -> str:
    installed = [*distributions(path=[str(folder) for folder in APART.iterdir()]), *distributions()]
    versions = {package.name.lower().replace("_", "-"): package.version for package in installed}
    names = [f"{name} {versions[name]}" for name in PACKAGES.split() if name in versions]
    glmnet = [f"glmnet {record.name.split('-')[2]}" for record in APART.parent.glob("conda-meta/r-glmnet-*")]
    return ", ".join(names + glmnet)
