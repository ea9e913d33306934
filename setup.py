"""Builds libplayout with CMake, into the Python package."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from wheel.bdist_wheel import bdist_wheel

ROOT = Path(__file__).resolve().parent


class BuildLibrary(build_ext):  # type: ignore[misc]
    def run(self) -> None:
        if not shutil.which("cmake"):
            raise SystemExit("playout needs CMake and the libraries that docs/install.md names")
        build, package = Path(self.build_temp), Path(self.build_lib, "playout")
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0))
        subprocess.run(["cmake", "-S", ROOT, "-B", build, "-DPLAYOUT_TESTS=OFF",
                        "-DPLAYOUT_MPI=OFF", *shlex.split(os.environ.get("CMAKE_ARGS", ""))],
                       check=True)
        subprocess.run(["cmake", "--build", build, "--target", "playout_library", "--parallel",
                        str(jobs)], check=True)
        package.mkdir(parents=True, exist_ok=True)
        for library in "libplayout.so.0", "libplayout-commands.so":
            shutil.copy(build / library, package)


class WheelForAnyPython(bdist_wheel):  # type: ignore[misc]
    """ctypes loads the library, so only the platform matters."""

    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


setup(version=re.findall(r"playout VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0],
      ext_modules=[Extension("playout.libplayout", [])],
      cmdclass={"build_ext": BuildLibrary, "bdist_wheel": WheelForAnyPython},
      options={"build": {"build_base": "build-python"}})
